package openai

import (
	"cmp"
	"math"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/engine"
)

// reply gathers what a model says, whole or chunk by chunk.
type reply struct {
	// decides is set when only one token was asked for.
	decides bool
	// model is the one that the server says has answered.
	model   string
	text    strings.Builder
	calls   calls
	odds    map[string]float64
	refused bool
	finish  sdk.FinishReason
	usage   sdk.Usage
}

// add fails once the text and the calls would pass engine.MaxOutput.
func (r *reply) add(text, refusal string, fragments []sdk.ToolCall, finish sdk.FinishReason) error {
	for _, fragment := range fragments {
		if err := r.calls.add(fragment); err != nil {
			return err
		}
	}
	if r.text.Len()+len(text)+r.calls.size > engine.MaxOutput {
		return tooLong()
	}
	r.text.WriteString(text)
	r.refused = r.refused || refusal != ""
	if finish != sdk.FinishReasonNull {
		r.finish = cmp.Or(finish, r.finish)
	}
	return nil
}

// odds returns the probabilities of the candidates for a reply's first token, or nil.
func odds(told *sdk.LogProbs) map[string]float64 {
	if told == nil || len(told.Content) == 0 || len(told.Content[0].TopLogProbs) == 0 {
		return nil
	}
	probabilities := map[string]float64{}
	for _, candidate := range told.Content[0].TopLogProbs {
		// Distinct tokens may be spelt alike.
		probabilities[candidate.Token] = min(probabilities[candidate.Token]+math.Exp(candidate.LogProb), 1)
	}
	return probabilities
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
		CutShort: r.finish == sdk.FinishReasonLength && !r.decides,
		Calls:    r.calls.whole(),
		Odds:     r.odds,
		Usage:    engine.Usage{InputTokens: r.usage.PromptTokens, OutputTokens: r.usage.CompletionTokens},
	}, nil
}
