package steps

import (
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// action is what a step does.
type action interface {
	// outputs names the fields that later steps may read.
	outputs() []string
	// start makes one attempt. It returns the step's output, or nil once it has
	// opened a wait, which only a resumer does.
	start(v visit) (*value.Object, error)
}

// resumer is an action that waits.
type resumer interface {
	// resume takes the outcome of the action's wait, and returns like start.
	resume(v visit, outcome engine.Outcome) (*value.Object, error)
}

// brancher is an action that chooses an edge, by the "branch" in its output.
type brancher interface {
	branches() []string
}

// detailer is an action with outputs that are objects of a known shape.
type detailer interface {
	// details names the fields of an output, and is nil if they are not known.
	details(output string) []string
}

// director is an action that goes on along no edge of the flow.
type director interface {
	next(v visit, output *value.Object) *step
}

// recoverer is a resumer that can do without some of its tasks.
type recoverer interface {
	// recovers reports whether resume is to get the failure.
	recovers(v visit, failure *engine.Failure) bool
}

// unattended is an action that pauses, and yet may stand in a workflow with a trigger. No
// other that pauses may.
type unattended interface {
	// checkUnattended reports what would need the person in the chat.
	checkUnattended(d *draft, triggers []engine.Trigger)
}
