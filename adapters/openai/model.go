// Package openai calls chat and embedding models through OpenAI's API, on
// any server that speaks it.
package openai

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
)

const (
	defaultTimeout = 2 * time.Minute
	// maxStreamTime bounds a whole stream, however steadily it arrives, unless a call
	// allows a silence of over half as long.
	maxStreamTime = 10 * time.Minute
	// usageWait bounds the wait for the token counts that follow a finished stream.
	usageWait = 5 * time.Second
	// idleConnections is how many connections are kept open for later calls.
	idleConnections = 64
)

// Options say which model to call, and where.
type Options struct {
	// Model is the server's name for the model, unless a call's Choice names another.
	Model string
	// BaseURL is the address that /chat/completions and /embeddings are under. Empty means OpenAI's.
	BaseURL string
	// APIKey is sent as a bearer token, unless it is empty.
	APIKey string
	// Timeout bounds a call that does not stream, and a stream's wait for each
	// chunk. Zero means two minutes.
	Timeout time.Duration
	// Price applies to every model of the server that has none in Prices.
	Price  work.Price
	Prices map[string]work.Price
}

// Model is one chat model. It is safe for concurrent use.
type Model struct {
	options Options
	client  *http.Client
}

// New returns a model. It does not contact the server.
func New(options Options) *Model {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.BaseURL = strings.TrimRight(cmp.Or(options.BaseURL, sdk.DefaultConfig("").BaseURL), "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = idleConnections
	return &Model{options: options, client: &http.Client{Transport: transport}}
}

// Complete makes one attempt at a call, and passes a stream's text to onText,
// which may be nil. If ctx ends, the error is ctx's. Any other error wraps an
// *engine.Failure, and never holds the API key.
func (m *Model) Complete(ctx context.Context, call engine.ModelCall, onText func(piece string)) (engine.Completion, error) {
	if !call.Stream {
		onText = nil
	}
	// Only a stream shows whether a model is silent.
	call.Stream = call.Stream || call.IdleTimeout > 0
	request := m.request(call)
	if call.Decide && sdk.NewReasoningValidator().Validate(request) != nil {
		return engine.Completion{}, nil // a reasoning model tells no odds
	}
	x := m.begin(ctx, cmp.Or(call.IdleTimeout, m.options.Timeout))
	defer x.close()

	r := reply{decides: call.Decide}
	var err error
	if call.Stream && !call.Decide {
		err = x.stream(request, &r, onText)
	} else {
		err = x.fetch(request, &r)
	}
	if ctx.Err() != nil {
		return engine.Completion{}, ctx.Err()
	}
	if err != nil {
		return engine.Completion{}, x.explain(err)
	}
	x.drain()
	completion, err := r.completion()
	if err != nil {
		return engine.Completion{}, err
	}
	completion.Usage.Cost = m.price(request.Model).Of(completion.Usage)
	if call.Choice != nil {
		completion.Model = cmp.Or(r.model, request.Model)
	}
	return completion, nil
}

func (m *Model) price(model string) work.Price {
	if price, listed := m.options.Prices[model]; listed {
		return price
	}
	return m.options.Price
}

func (x *exchange) fetch(request sdk.ChatCompletionRequest, r *reply) error {
	response, err := x.sdk.CreateChatCompletion(x.ctx, request)
	if err != nil {
		return err
	}
	if len(response.Choices) == 0 {
		return errors.New("the response has no choices")
	}
	choice := response.Choices[0]
	r.model, r.usage, r.odds = response.Model, response.Usage, odds(choice.LogProbs)
	for i := range choice.Message.ToolCalls {
		choice.Message.ToolCalls[i].Index = &i // each is whole, whatever index it bears
	}
	return r.add(choice.Message.Content, choice.Message.Refusal, choice.Message.ToolCalls, choice.FinishReason)
}

func (x *exchange) stream(request sdk.ChatCompletionRequest, r *reply, onText func(string)) error {
	limit := max(maxStreamTime, 2*x.patience)
	defer time.AfterFunc(limit, func() { x.cancel(timedOut("finish", limit)) }).Stop()
	stream, err := x.sdk.CreateChatCompletionStream(x.ctx, request)
	if err != nil {
		return err
	}
	for {
		chunk, err := stream.Recv()
		switch {
		case err != nil && r.finished():
			return nil // the text is whole, and at most the token counts are missing
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		}

		x.timer.Stop() // the time that onText takes is not the server's
		r.model = cmp.Or(chunk.Model, r.model)
		if chunk.Usage != nil {
			r.usage = *chunk.Usage
		}
		for _, choice := range chunk.Choices {
			if err := r.add(choice.Delta.Content, choice.Delta.Refusal, choice.Delta.ToolCalls, choice.FinishReason); err != nil {
				return err
			}
			if choice.Delta.Content != "" && onText != nil {
				onText(choice.Delta.Content)
			}
		}
		if r.finished() {
			x.await(min(x.patience, usageWait))
		} else {
			x.await(x.patience)
		}
	}
}
