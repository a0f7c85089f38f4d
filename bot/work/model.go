package work

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Model is one configured chat model.
type Model interface {
	// Complete makes one attempt at a call. If the call streams, each new piece
	// of text is passed to onText, from the calling goroutine.
	//
	// An error wraps an *engine.Failure, which is what people see; the rest of
	// its text is for the log, and holds no secret.
	Complete(ctx context.Context, call engine.ModelCall, onText func(piece string)) (engine.Completion, error)
}

// Unusable is a model that lacks a setting. Its text says what to set.
type Unusable string

// Complete always fails, in a way that is never retried.
func (u Unusable) Complete(context.Context, engine.ModelCall, func(string)) (engine.Completion, error) {
	return engine.Completion{}, &engine.Failure{Kind: engine.FailNoModel, Message: string(u)}
}

// Embed always fails, as Complete does.
func (u Unusable) Embed(context.Context, []string) ([][]float32, error) {
	return nil, &engine.Failure{Kind: engine.FailNoModel, Message: string(u)}
}
