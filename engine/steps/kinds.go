package steps

import (
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// kinds is every kind of step. A new kind is one file and one line here.
var kinds = map[string]kind{
	"approval":  approvalKind,
	"ask":       askKind,
	"condition": conditionKind,
	"llm":       llmKind,
	"reply":     replyKind,
	"router":    routerKind,
	"set":       setKind,
}

// kind says how to load one kind of step.
type kind struct {
	// fields are the keys that it takes besides those of every step.
	fields []string
	// pauses is set for a kind that waits for a person, and so takes neither
	// retry nor on_error.
	pauses bool
	// load reports problems through the fields, and always returns an action.
	load func(l *loader, fields source.Fields) action
}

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
