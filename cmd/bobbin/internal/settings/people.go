package settings

import (
	"regexp"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine/source"
)

// platforms lists each platform's name, which is also its key in a person, with its
// key in a role.
var platforms = []struct{ name, groupsKey string }{{"slack", "slack_groups"}, {"discord", "discord_roles"}}

var idPattern = regexp.MustCompile(`^[A-Za-z0-9_]+$`)

func loadPeople(settings source.Fields) people.Settings {
	loaded := people.Settings{
		AllowGuests:    settings.Get("allow_guests").Bool(false),
		AllowOutsiders: settings.Get("allow_outsiders").Bool(false),
		Groups:         map[string][]people.Group{},
	}
	claimed := map[string]bool{}
	for _, item := range settings.Get("people").List() {
		loaded.Entries = append(loaded.Entries, loadPerson(item, claimed))
	}
	for _, role := range settings.Get("roles").Entries() {
		loaded.Groups[role.Name()] = loadGroups(role)
	}
	return loaded
}

func loadPerson(node source.Node, claimed map[string]bool) people.Entry {
	claim := func(node source.Node, name string) {
		if name != "" && claimed[name] {
			node.Errorf("%s belongs to an earlier entry too; give each person one entry", name)
		}
		claimed[name] = true
	}
	fields := node.Called("a person").Fields("email", "slack", "discord", "roles")
	entry := people.Entry{Email: fields.Require("email").Email(), Accounts: map[string]chat.UserID{}}
	claim(fields.Get("email"), entry.Email)
	for _, platform := range platforms {
		if id := platformID(fields.Get(platform.name), "a user's id, not their name"); id != "" {
			entry.Accounts[platform.name] = chat.UserID(id)
			claim(fields.Get(platform.name), id)
		}
	}
	for _, role := range fields.Get("roles").Words() {
		entry.Roles = append(entry.Roles, role.Word())
	}
	return entry
}

func loadGroups(role source.Node) []people.Group {
	fields := role.Called("the role "+role.Label()).Fields("slack_groups", "discord_roles")
	var groups []people.Group
	for _, platform := range platforms {
		for _, id := range fields.Get(platform.groupsKey).Words() {
			groups = append(groups, people.Group{Platform: platform.name, ID: platformID(id, "an id, not a name")})
		}
	}
	return groups
}

func platformID(node source.Node, expected string) string {
	id := node.Word()
	if id != "" && !idPattern.MatchString(id) {
		node.Errorf("%s must be %s", node.Label(), expected)
	}
	return id
}
