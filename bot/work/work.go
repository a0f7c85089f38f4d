// Package work carries out the engine's tasks through small interfaces.
package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/bobbin/bobbin/engine"
)

// Services are the outside things that tasks may use.
type Services struct {
	// Models are the configured chat models, by alias.
	Models map[string]Model
	// Deciders are the aliases among them of decision models.
	Deciders []string
	// Searcher may be nil, and then nothing is ever found.
	Searcher Searcher
}

// Do carries out a wait's task once, passing streamed text to onText. It always
// returns the input that ends the wait. The error is the full cause of a failure,
// and is only for the log.
func (s Services) Do(ctx context.Context, wait *engine.Wait, onText func(piece string)) (engine.TaskDone, error) {
	completion, err := s.complete(ctx, *wait.Task.Model, onText)
	if err == nil {
		return engine.TaskDone{Wait: wait.ID, Completion: &completion}, nil
	}
	failure, ok := errors.AsType[*engine.Failure](err)
	if !ok {
		failure = &engine.Failure{Kind: engine.FailProvider, Message: "the model call failed"}
	}
	return engine.TaskDone{Wait: wait.ID, Failure: failure}, err
}

func (s Services) complete(ctx context.Context, call engine.ModelCall, onText func(string)) (engine.Completion, error) {
	if model := s.Models[call.Alias]; model != nil {
		return model.Complete(ctx, call, onText)
	}
	message := fmt.Sprintf("the model %q is not configured; add it under models in bobbin.yaml", call.Alias)
	if call.Alias == engine.DefaultModel {
		message = "no model is configured; set BOBBIN_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, or add models.utility to bobbin.yaml"
	}
	return Unusable(message).Complete(ctx, call, onText)
}
