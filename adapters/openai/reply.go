package openai

import (
	"cmp"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/engine"
)

// reply gathers what a model says, whole or chunk by chunk.
type reply struct {
	text    strings.Builder
	refused bool
	finish  sdk.FinishReason
	usage   sdk.Usage
}

// add fails once the text would pass engine.MaxOutput.
func (r *reply) add(text, refusal string, finish sdk.FinishReason) error {
	if r.text.Len()+len(text) > engine.MaxOutput {
		return tooLong()
	}
	r.text.WriteString(text)
	r.refused = r.refused || refusal != ""
	if finish != sdk.FinishReasonNull {
		r.finish = cmp.Or(finish, r.finish)
	}
	return nil
}

func (r *reply) finished() bool { return r.finish != "" }

// finishError is how some gateways end a reply whose model failed part-way.
const finishError sdk.FinishReason = "error"

func (r *reply) completion() (engine.Completion, error) {
	switch {
	case r.refused:
		return engine.Completion{}, providerFailure("the model refused to answer")
	case r.finish == sdk.FinishReasonContentFilter:
		return engine.Completion{}, providerFailure("the model's content filter stopped the reply")
	case r.finish == finishError:
		return engine.Completion{}, brokeOff()
	}
	return engine.Completion{
		Text:     r.text.String(),
		CutShort: r.finish == sdk.FinishReasonLength,
		Usage:    engine.Usage{InputTokens: r.usage.PromptTokens, OutputTokens: r.usage.CompletionTokens},
	}, nil
}
