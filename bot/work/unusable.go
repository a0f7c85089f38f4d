package work

import (
	"context"
	"encoding/json"

	"github.com/bobbin/bobbin/engine"
)

// Unusable is a model or an integration that lacks a setting. Its text says what to set.
type Unusable string

// Complete always fails, in a way that is never retried.
func (u Unusable) Complete(context.Context, engine.ModelCall, func(string)) (engine.Completion, error) {
	return engine.Completion{}, &engine.Failure{Kind: engine.FailNoModel, Message: string(u)}
}

// Catalog always fails, as Complete does.
func (u Unusable) Catalog(context.Context) (Catalog, error) {
	return nil, &engine.Failure{Kind: engine.FailNoModel, Message: string(u)}
}

// Embed always fails, as Complete does.
func (u Unusable) Embed(context.Context, []string) ([][]float32, error) {
	return nil, &engine.Failure{Kind: engine.FailNoModel, Message: string(u)}
}

// Tools always fails.
func (u Unusable) Tools(context.Context) ([]engine.Tool, error) {
	return nil, &engine.Failure{Kind: engine.FailInvalid, Message: string(u)}
}

// Call always fails, and runs nothing.
func (u Unusable) Call(context.Context, string, json.RawMessage) (engine.ToolResult, error) {
	return engine.ToolResult{}, &engine.Failure{Kind: engine.FailInvalid, Message: string(u)}
}
