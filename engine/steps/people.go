package steps

import (
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

const maxMembers = 50

func (l *loader) access(node source.Node) engine.Access {
	fields := node.Fields("roles", "members", "channels")
	access := engine.Access{Audience: l.audience(fields)}
	for _, channel := range fields.Get("channels").Words() {
		access.Channels = append(access.Channels, channel.Word())
	}
	// An empty list reads like "nobody" but would mean "everybody".
	if node.IsMap() && access.Empty() && len(access.Channels) == 0 {
		node.Key().Errorf(`"access" names no roles, members or channels; name some, or remove it to admit every member`)
	}
	return access
}

// audience reads roles and members, which are never templates, so that nothing a
// user types can choose them.
func (l *loader) audience(fields source.Fields) engine.Audience {
	var audience engine.Audience
	for _, node := range fields.Get("roles").Words() {
		role := node.Word()
		if strings.ContainsAny(role, "{}") {
			node.Errorf("a role must be written out, not a template")
		} else if l.home != nil && role != "" && !slices.Contains(l.home.Roles, role) {
			node.Unknown("role", l.home.Roles)
		}
		audience.Roles = append(audience.Roles, role)
	}
	members := fields.Get("members")
	for _, node := range members.Words() {
		audience.Members = append(audience.Members, node.Email())
	}
	if len(audience.Members) > maxMembers {
		members.Key().Errorf(`"members" has %d addresses; the limit is %d`, len(audience.Members), maxMembers)
	}
	return audience
}
