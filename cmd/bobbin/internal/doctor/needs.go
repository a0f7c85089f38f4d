package doctor

import (
	"slices"

	"github.com/bobbin/bobbin/workflows"
)

// users are the workflows that need something.
type users []*workflows.Definition

// needing names the workflows that pass a test.
func (d *doctor) needing(needs func(*workflows.Definition) bool) users {
	var all users
	for _, definition := range d.workflows {
		if needs(definition) {
			all = append(all, definition)
		}
	}
	return all
}

// ownedWorkflows leaves out the starters, whose channels and triggers are only examples.
func (d *doctor) ownedWorkflows() users {
	return d.needing(func(definition *workflows.Definition) bool { return !definition.IsStarter() })
}

func (u users) String() string { return listOf(workflows.Names(u)) }

// lack is the finding for something that they need and that is not there. A starter is no
// reason to fail, since the team may never run it.
func (u users) lack(detail, fix string) finding {
	detail += "; needed by " + u.String()
	if slices.ContainsFunc(u, func(definition *workflows.Definition) bool { return !definition.IsStarter() }) {
		return fail(detail, fix)
	}
	return warn(detail, fix)
}
