package work

import (
	"context"
	"fmt"
	"slices"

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

func (s Services) complete(ctx context.Context, job Job) (_ *engine.Completion, warnings []string, _ error) {
	call, onText := *job.Task.Model, job.OnText
	model := s.Models[call.Alias]
	if model == nil {
		return nil, nil, missingModel(call.Alias)
	}
	targets, err := s.offerGranted(ctx, &call)
	if err != nil {
		return nil, nil, err
	}
	completion, err := model.Complete(ctx, call, onText)
	if err != nil {
		return nil, nil, err
	}
	completion.Calls = slices.Clone(completion.Calls)
	for i := range completion.Calls {
		completion.Calls[i].Target = targets[completion.Calls[i].Name]
	}
	return &completion, nil, nil
}

func missingModel(alias string) *engine.Failure {
	message := fmt.Sprintf("the model %q is not configured; add it under models in bobbin.yaml", alias)
	if alias == engine.DefaultModel {
		message = "no model is configured; set BOBBIN_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, or add models.utility to bobbin.yaml"
	}
	return &engine.Failure{Kind: engine.FailNoModel, Message: message}
}
