// Package work carries out the engine's tasks through small interfaces.
package work

import (
	"context"
	"errors"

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
	// Integrations are the configured servers of tools, by name.
	Integrations map[string]Integration
}

// Do carries out a wait's task once, passing streamed text to onText. It always
// returns the input that ends the wait. The error is the full cause of a failure,
// and is only for the log.
func (s Services) Do(ctx context.Context, wait *engine.Wait, onText func(piece string)) (engine.TaskDone, error) {
	done := engine.TaskDone{Wait: wait.ID}
	var err error
	switch task := wait.Task; {
	case task.Search != nil:
		if done.Found, err = s.search(ctx, *task.Search); err != nil {
			done.Failure = failureOf(err, engine.FailProvider, "the search failed")
		}
	case task.Tool != nil:
		done.ToolResult, done.Failure, err = s.callTool(ctx, *task.Tool)
	default:
		if done.Completion, err = s.complete(ctx, *task.Model, onText); err != nil {
			done.Failure = failureOf(err, engine.FailProvider, "the model call failed")
		}
	}
	return done, err
}

// failureOf returns the failure that err wraps, or else the one described.
func failureOf(err error, kind engine.FailureKind, message string) *engine.Failure {
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		return failure
	}
	return &engine.Failure{Kind: kind, Message: message}
}
