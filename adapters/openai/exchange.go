package openai

import (
	"context"
	"io"
	"math"
	"net/http"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/engine"
)

const (
	// maxRead bounds a response, or one chunk of a stream. It has room for the
	// longest reply with every byte escaped, and for the model's reasoning.
	maxRead = 16 * engine.MaxOutput
	// maxErrorBody is how much of an error's body is read.
	maxErrorBody = 16 << 10
	// drainWait bounds the wait for the end of a response that has been understood.
	drainWait = 250 * time.Millisecond
)

// exchange is one request and its response. It stands between the SDK and the
// network, since the SDK neither bounds what it reads nor keeps an error's headers.
type exchange struct {
	*Model
	sdk    *sdk.Client
	ctx    context.Context
	cancel context.CancelCauseFunc
	// timer cancels the exchange when the server has been silent for too long, which is
	// at first its patience.
	timer    *time.Timer
	patience time.Duration
	// allowance is how many more bytes may be read.
	allowance int
	sent      bool
	// body is nil until the server has answered.
	body io.ReadCloser
}

func (m *Model) begin(ctx context.Context, patience time.Duration) *exchange {
	x := &exchange{Model: m, patience: patience, allowance: maxRead}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	x.timer = time.AfterFunc(patience, func() { x.cancel(timedOut("answer", patience)) })

	config := sdk.DefaultConfig(m.options.APIKey)
	config.BaseURL = m.options.BaseURL
	config.HTTPClient = x
	config.EmptyMessagesLimit = math.MaxUint // the timer and the allowance bound keep-alive lines
	x.sdk = sdk.NewClientWithConfig(config)
	return x
}

// await gives the server a time in which to send more, and a fresh allowance.
func (x *exchange) await(timeout time.Duration) {
	x.timer.Reset(timeout)
	x.allowance = maxRead
}

// Do sends the SDK's request. A status other than success is a *statusError.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	x.sent = true
	// With this, which is not sent, net/http tries again if a kept connection turns out to be closed.
	request.Header["Idempotency-Key"] = nil
	response, err := x.client.Do(request)
	if err != nil {
		return nil, err
	}
	x.body = response.Body
	if response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(io.LimitReader(x.body, maxErrorBody)) // the status says enough if this fails
		return nil, &statusError{status: response.StatusCode, header: response.Header, text: string(text)}
	}
	response.Body = io.NopCloser(x)
	return response, nil
}

// Read reads the response's body, within the allowance.
func (x *exchange) Read(p []byte) (int, error) {
	if x.allowance == 0 {
		return 0, tooLong()
	}
	n, err := x.body.Read(p[:min(len(p), x.allowance)])
	x.allowance -= n
	return n, err
}

// drain reads the response to its end, without which its connection is not reused.
func (x *exchange) drain() {
	x.await(drainWait)
	_, _ = io.Copy(io.Discard, x)
}

func (x *exchange) close() {
	x.timer.Stop()
	if x.body != nil {
		x.body.Close()
	}
	x.cancel(nil)
}
