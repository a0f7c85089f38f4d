package work

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Sandbox runs Python where it can reach nothing.
type Sandbox interface {
	// Run returns "result" and "stdout", and leaves no process behind. An error wraps an
	// *engine.Failure, as a Model's does.
	Run(ctx context.Context, code engine.Code) (*engine.Object, error)
}

func (s Services) runCode(ctx context.Context, code engine.Code) (*engine.Object, error) {
	if s.Sandbox == nil {
		return nil, engine.Invalid("there is no sandbox for code; install bubblewrap and python3")
	}
	return s.Sandbox.Run(ctx, code)
}
