package openai

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/engine"
)

const (
	// candidates is how many first tokens a decision asks the odds of: the API's most.
	candidates  = 20
	maxToolName = 64
)

var (
	unfitForName = regexp.MustCompile(`[^\w-]`)
	noParameters = json.RawMessage(`{"type":"object","properties":{}}`)
)

func (m *Model) request(call engine.ModelCall) sdk.ChatCompletionRequest {
	request := sdk.ChatCompletionRequest{Model: m.options.Model}
	if call.Choice != nil {
		request.Model, request.ReasoningEffort = cmp.Or(call.Choice.Model, request.Model), call.Choice.Effort
	}
	if call.JSON && len(call.Schema) == 0 {
		request.ResponseFormat = &sdk.ChatCompletionResponseFormat{Type: sdk.ChatCompletionResponseFormatTypeJSONObject}
		// The API refuses this format unless a message asks for it too.
		if !slices.ContainsFunc(call.Messages, mentionsJSON) {
			request.Messages = append(request.Messages, requestMessage(engine.Message{Role: engine.RoleSystem, Text: "Reply with one JSON object."}))
		}
	}
	for _, message := range call.Messages {
		request.Messages = append(request.Messages, requestMessage(message))
	}
	for _, tool := range call.Tools {
		if len(tool.Parameters) == 0 {
			tool.Parameters = noParameters
		}
		request.Tools = append(request.Tools, sdk.Tool{
			Type:     sdk.ToolTypeFunction,
			Function: &sdk.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	if call.Decide {
		request.MaxTokens = 1 //nolint:staticcheck // local servers ignore its successor
		request.LogProbs, request.TopLogProbs = true, candidates
	} else if call.Stream {
		request.StreamOptions = &sdk.StreamOptions{IncludeUsage: true}
	}
	if len(call.Schema) > 0 {
		request.ResponseFormat = &sdk.ChatCompletionResponseFormat{
			Type:       sdk.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &sdk.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: call.Schema},
		}
	}
	return request
}

func mentionsJSON(message engine.Message) bool {
	return strings.Contains(strings.ToLower(message.Text), "json")
}

func requestMessage(message engine.Message) sdk.ChatCompletionMessage {
	sent := sdk.ChatCompletionMessage{Role: string(message.Role), Content: message.Text, ToolCallID: message.Answers}
	if len(message.Calls) == 0 {
		sent.Content = nonEmpty(message.Text)
	}
	for _, call := range message.Calls {
		sent.ToolCalls = append(sent.ToolCalls, sdk.ToolCall{ID: call.ID, Type: sdk.ToolTypeFunction, Function: pastCall(call)})
	}
	return sent
}

// pastCall mends a call that a model got wrong. Servers refuse a conversation that
// holds one, and then the model could not be told of its mistake.
func pastCall(call engine.ToolCall) sdk.FunctionCall {
	name := cmp.Or(unfitForName.ReplaceAllString(call.Name, "_"), "_")
	if !json.Valid([]byte(call.Arguments)) {
		call.Arguments = "{}"
	}
	return sdk.FunctionCall{Name: name[:min(len(name), maxToolName)], Arguments: call.Arguments}
}

// nonEmpty stands a space in for no text, which the API refuses.
func nonEmpty(text string) string { return cmp.Or(text, " ") }
