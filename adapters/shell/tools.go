package shell

import (
	"context"
	"encoding/json"

	"github.com/bobbin/bobbin/engine"
)

// Tools describes the host's tools.
func (*Host) Tools() []engine.Tool { return nil }

// Call runs one of the Tools.
func (*Host) Call(_ context.Context, _ engine.Workspace, tool string, _ json.RawMessage, _ []string) (engine.ToolResult, error) {
	return engine.ToolResult{Text: "There is no tool " + tool + ".", IsError: true}, nil
}
