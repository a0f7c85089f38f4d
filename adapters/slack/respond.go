package slack

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/slack-go/slack"

	"github.com/bobbin/bobbin/bot/chat"
)

const (
	hooksHost     = "hooks.slack.com"
	maxHookAnswer = 16 << 10
)

// Whisper posts an ephemeral message beside the one that was clicked.
func (p *Platform) Whisper(ctx context.Context, to chat.Origin, text string) error {
	_, err := p.api.PostEphemeralContext(ctx, to.Place.Channel, string(to.User),
		showing(chat.Message{Quotes: []chat.Quote{{Text: text}}}), inThread(to.Place))
	return failure("chat.postEphemeral", err)
}

// Redraw replaces a message through the click's response_url, which works five
// times within 30 minutes.
func (p *Platform) Redraw(ctx context.Context, clicked chat.Origin, message chat.Message) error {
	if !p.isResponseURL(clicked.Token) {
		return fmt.Errorf("slack: %w: the click has no response_url of Slack's", chat.ErrRefused)
	}
	return failure("response_url", p.callResponseURL(ctx, clicked.Token, slack.WebhookMessage{
		ReplaceOriginal: true,
		Blocks:          &slack.Blocks{BlockSet: draw(message)},
		Text:            fallback(message),
		Parse:           "none",
	}))
}

func (p *Platform) isResponseURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "https" && u.Host == hooksHost || u.Scheme == p.apiURL.Scheme && u.Host == p.apiURL.Host)
}

// callResponseURL stands in for slack-go's two ways of doing this, of which one
// cannot send parse and the other takes ok:false for success.
func (p *Platform) callResponseURL(ctx context.Context, address string, message slack.WebhookMessage) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	status := response.StatusCode
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && status == http.StatusTooManyRequests {
		return &slack.RateLimitedError{RetryAfter: time.Duration(seconds) * time.Second}
	}
	var answer slack.SlackResponse
	// The answer may be plain text, and then the status says everything.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxHookAnswer)).Decode(&answer)
	switch {
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return slack.StatusCodeError{Code: status, Status: response.Status}
	case status == http.StatusOK, answer.Error != "":
		return answer.Err()
	default:
		return fmt.Errorf("%w: %s", chat.ErrRefused, response.Status)
	}
}
