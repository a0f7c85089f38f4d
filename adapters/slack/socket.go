package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"golang.org/x/sync/errgroup"

	"github.com/bobbin/bobbin/bot/chat"
)

const (
	// connections is two, so that one stays open while Slack refreshes the other.
	connections = 2
	// maxBacklog is how many messages may wait for the bot. Slack retries any beyond it.
	maxBacklog = 1024
	// ackPatience is how long an acknowledgement may wait for room in its queue.
	ackPatience = 250 * time.Millisecond
)

// Listen receives over Socket Mode, reconnecting as needed. Messages reach the
// handler one at a time in the order of arrival, and each click in a goroutine of its
// own. It returns nil when the context has ended and the handler is no longer in
// use, or an error if Slack rejects the app token.
func (p *Platform) Listen(ctx context.Context, handler chat.Handler) error {
	if !p.socketMode {
		return errors.New("slack: Socket Mode needs an app-level token")
	}
	group, ctx := errgroup.WithContext(ctx)
	l := &listener{platform: p, handler: handler, group: group, backlog: make(chan delivery, maxBacklog)}
	for range connections {
		client := socketmode.New(p.api, socketmode.OptionReadLimit(maxPayloadBytes))
		group.Go(func() error { return connectionFailure(ctx, client.RunContext(ctx)) })
		group.Go(func() error { return l.receive(ctx, client) })
	}
	l.hearInOrder(ctx)
	return group.Wait()
}

// Connected reports whether Slack can reach the bot: whether Listen has a connection
// open, or always if there is no app token, as requests then need none.
func (p *Platform) Connected() bool { return !p.socketMode || p.sockets.Load() > 0 }

type listener struct {
	platform *Platform
	handler  chat.Handler
	group    *errgroup.Group
	backlog  chan delivery
}

// envelope is what a payload has to be acknowledged through.
type envelope struct {
	client *socketmode.Client
	id     string
}

type delivery struct {
	envelope envelope
	event    chat.Event
}

// receive reads one connection's events, and never waits for the handler.
func (l *listener) receive(ctx context.Context, client *socketmode.Client) error {
	var counted int32
	count := func(open int32) {
		l.platform.sockets.Add(open - counted)
		counted = open
	}
	defer count(0)
	for {
		var event socketmode.Event
		select {
		case event = <-client.Events:
		case <-ctx.Done():
			return nil
		}
		switch data := event.Data.(type) {
		case *socketmode.ConnectedEvent:
			count(1)
		case *slack.ConnectingEvent:
			count(0)
		case *slack.ConnectionErrorEvent:
			if rejectsAppToken(data.ErrorObj) {
				return connectionFailure(ctx, data.ErrorObj)
			}
			l.platform.log.Warn("cannot connect", "error", classify(data.ErrorObj), "retry_in", data.Backoff)
		case *socketmode.ErrorBadMessage:
			// What slack-go cannot decode still needs acknowledging, and may be readable here.
			var request socketmode.Request
			_ = json.Unmarshal(data.Message, &request)
			event.Request = &request
		}
		if event.Request != nil && event.Request.EnvelopeID != "" {
			l.dispatch(ctx, envelope{client, event.Request.EnvelopeID}, event.Request)
		}
	}
}

func (l *listener) dispatch(ctx context.Context, from envelope, request *socketmode.Request) {
	p := l.platform
	switch request.Type {
	case socketmode.RequestTypeInteractive:
		l.group.Go(func() error {
			answer := p.interact(ctx, l.handler, request.Payload)
			l.acknowledge(ctx, from, answer.ack)
			p.follow(ctx, answer)
			return nil
		})
		return
	case socketmode.RequestTypeEventsAPI:
		if event, ok := p.message(p.readCallback(request.Payload)); ok {
			select {
			case l.backlog <- delivery{from, event}:
			default:
				p.log.Warn("too many messages are waiting; one is left for Slack to send again")
			}
			return
		}
	}
	l.acknowledge(ctx, from, nil)
}

func (l *listener) hearInOrder(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case d := <-l.backlog:
			if l.platform.hear(ctx, l.handler, d.event) {
				l.acknowledge(ctx, d.envelope, nil)
			}
		case <-ctx.Done():
		}
	}
}

// acknowledge gives up after a while, since slack-go's queue stands still while its
// connection is down and the other connection's messages must not wait for that.
func (l *listener) acknowledge(ctx context.Context, e envelope, payload *slack.ViewSubmissionResponse) {
	response := socketmode.Response{EnvelopeID: e.id}
	if payload != nil {
		response.Payload = payload
	}
	queueing, cancel := context.WithTimeout(ctx, ackPatience)
	defer cancel()
	if err := e.client.SendCtx(queueing, response); err != nil && ctx.Err() == nil {
		l.platform.log.Warn("an envelope could not be acknowledged", "error", err)
	}
}

func rejectsAppToken(err error) bool {
	code := errorCode(err)
	return rejectsToken(err) || code == "missing_scope" || code == "forbidden_team"
}

// connectionFailure explains why a connection was given up, and is nil at a shutdown.
func connectionFailure(ctx context.Context, err error) error {
	switch {
	case rejectsAppToken(err):
		return fmt.Errorf("slack: the app token was rejected (%s); use an app-level token with connections:write, which starts with xapp-", errorCode(err))
	case ctx.Err() == nil:
		return failure("apps.connections.open", err)
	default:
		return nil
	}
}
