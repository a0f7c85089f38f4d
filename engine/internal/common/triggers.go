package common

import (
	"regexp"
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

const maxTriggers = 20

// Triggers reads a workflow's schedules and webhooks.
func Triggers(node source.Node) []engine.Trigger {
	items := node.List()
	if len(items) > maxTriggers {
		node.Key().Errorf("a workflow has at most %d triggers, not %d", maxTriggers, len(items))
		items = items[:maxTriggers]
	}
	var triggers []engine.Trigger
	for _, item := range items {
		clean := item.Checkpoint()
		trigger := loadTrigger(item.Called("a trigger"))
		switch {
		case !clean() || !slices.ContainsFunc(triggers, func(earlier engine.Trigger) bool { return repeats(trigger, earlier) }):
		case trigger.Schedule == nil:
			item.Errorf("another webhook already has this secret_env; a delivery is told apart only by its secret")
		default:
			item.Errorf("another trigger is the same as this one, so every tick would run twice")
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}

func repeats(a, b engine.Trigger) bool {
	if a.Schedule == nil || b.Schedule == nil {
		return a.SecretVariable == b.SecretVariable
	}
	return a.Schedule.String() == b.Schedule.String() && a.Owner == b.Owner && a.To == b.To
}

func loadTrigger(node source.Node) engine.Trigger {
	if !node.Present() {
		node.Errorf("a trigger must not be empty; write {kind: schedule, cron: ..., owner: ...}")
		return engine.Trigger{}
	}
	fields := node.Fields("kind", "cron", "timezone", "secret_env", "owner", "to")
	trigger := engine.Trigger{Owner: fields.Require("owner").Email(), To: Channel(fields.Get("to"))}
	switch kind := fields.RequireOneOf("kind", "trigger kind", "schedule", "webhook"); kind {
	case "schedule":
		refuse(fields, kind, "secret_env")
		trigger.Schedule = loadSchedule(fields.Require("cron"), fields.Get("timezone"))
	case "webhook":
		refuse(fields, kind, "cron", "timezone")
		trigger.SecretVariable = variableName(fields.Require("secret_env"))
	}
	return trigger
}

func refuse(fields source.Fields, kind string, names ...string) {
	for _, name := range names {
		if field := fields.Get(name); field.Present() {
			field.Key().Errorf("a %s takes no %q", kind, name)
		}
	}
}

var validVariable = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func variableName(node source.Node) string {
	name := node.Word()
	if name != "" && !validVariable.MatchString(name) {
		node.Errorf(`"secret_env" is the name of an environment variable, such as DESK_SECRET, and never the secret itself`)
	}
	return name
}

// platforms says what a channel's id looks like on each.
var platforms = []struct {
	name, example string
	id            *regexp.Regexp
}{
	{"slack", "C024BE91L", regexp.MustCompile(`^[A-Z]\w{0,39}$`)},
	{"discord", "1187654321098765432", regexp.MustCompile(`^\d{1,20}$`)},
}

// Channel reads {slack: ID} or {discord: ID}. An absent node gives the empty destination.
func Channel(node source.Node) engine.Destination {
	var to engine.Destination
	clean := node.Checkpoint()
	fields := node.Fields("slack", "discord")
	for _, platform := range platforms {
		field := fields.Get(platform.name)
		if !field.Written() {
			continue
		}
		switch id := field.Word(); {
		case to.Platform != "":
			field.Key().Errorf("%s names one channel, on slack or on discord, not both", node.Label())
		case !field.Present():
			field.Errorf(`%s needs a channel's id, such as %s; a "#" starts a comment, and a name will not do`, field.Label(), platform.example)
		case id != "" && id[0] == '{':
			field.Errorf("a channel must be written out, not a template")
		case id != "" && !platform.id.MatchString(id):
			field.Errorf("a channel is given by its id, such as %s, not by its name", platform.example)
		default:
			to = engine.Destination{Platform: platform.name, Channel: id}
		}
	}
	if node.Present() && to.Platform == "" && clean() {
		node.Errorf("%s names no channel; write {slack: ID} or {discord: ID}", node.Label())
	}
	return to
}
