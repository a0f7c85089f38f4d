package common

import (
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// Triggers reads a workflow's schedules and webhooks.
func Triggers(node source.Node) []engine.Trigger {
	if node.Present() {
		node.Key().Unsupported(`"triggers"`)
	}
	return nil
}

// Channel reads {slack: ID} or {discord: ID}. An absent node gives the empty destination.
func Channel(node source.Node) engine.Destination {
	var to engine.Destination
	fields := node.Fields("slack", "discord")
	for _, platform := range []string{"slack", "discord"} {
		if id := fields.Get(platform); id.Present() {
			to = engine.Destination{Platform: platform, Channel: id.Word()}
		}
	}
	return to
}
