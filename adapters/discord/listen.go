package discord

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/bobbin/bobbin/bot/chat"
)

// maxBacklog is how many messages may wait for the bot. Any beyond it are lost.
const maxBacklog = 10_000

// pace is how long the adapter waits for things.
type pace struct {
	// handshake is how long the gateway may be silent before it is ready.
	handshake time.Duration
	// retry is the first wait after a failure, which doubles up to 64 times that.
	retry time.Duration
	// identify is the least time between two new sessions, which doubles likewise.
	identify time.Duration
	// drain is how long waiting messages are still offered to the bot at a shutdown.
	drain time.Duration
}

var defaultPace = pace{handshake: 20 * time.Second, retry: 250 * time.Millisecond, identify: 5 * time.Second, drain: 3 * time.Second}

// doubled is a wait after so many earlier ones.
func doubled(first time.Duration, earlier int) time.Duration { return first << min(earlier, 6) }

// Listen receives from the gateway, reconnecting as needed. Messages reach the
// handler one at a time in the order of arrival, each until it is taken, and every
// interaction in a goroutine of its own. It returns when the handler is no longer in
// use: with nil once the context has ended, or with an error that says what to put
// right if Discord will not have the bot.
func (p *Platform) Listen(ctx context.Context, handler chat.Handler) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	l := &listener{Platform: p, handler: handler, backlog: make(chan *message, maxBacklog)}
	hearing, stopHearing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopHearing()
	l.workers.Go(func() { l.hearInOrder(hearing) })

	err := (&gateway{Platform: p, dispatch: l.dispatch}).run(ctx)
	stop()
	close(l.backlog)
	defer time.AfterFunc(p.pace.drain, stopHearing).Stop()
	l.workers.Wait()
	return err
}

// Connected reports whether Listen has a session on which events arrive.
func (p *Platform) Connected() bool { return p.connected.Load() }

type listener struct {
	*Platform
	handler  chat.Handler
	backlog  chan *message
	workers  sync.WaitGroup
	register sync.Once
}

// dispatch takes one event from the gateway, and never waits.
func (l *listener) dispatch(ctx context.Context, event *discordgo.Event) {
	var err error
	switch event.Type {
	case "READY":
		err = decode(event, func(r *ready) {
			l.register.Do(func() { l.workers.Go(func() { l.keepRegistering(ctx, r.Application.ID) }) })
		})
	case "GUILD_CREATE":
		err = decode(event, l.learnGuild)
	case "GUILD_ROLE_CREATE":
		err = decode(event, func(created *newRole) { l.learnRole(created.Guild, created.Role) })
	case "CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE":
		err = decode(event, l.learnChannel)
	case "MESSAGE_CREATE":
		err = decode(event, l.enqueue)
	case "INTERACTION_CREATE":
		err = decode(event, func(i *interaction) {
			if l.serves(i.Guild) {
				l.workers.Go(func() { l.interact(context.WithoutCancel(ctx), l.handler, i) })
			}
		})
	}
	if err != nil {
		l.log.Warn("an event could not be read", "event", event.Type, "error", err)
	}
}

func decode[T any](event *discordgo.Event, use func(*T)) error {
	var data T
	err := json.Unmarshal(event.RawData, &data)
	if err == nil {
		use(&data)
	}
	return err
}

func (l *listener) enqueue(m *message) {
	if m.Author.ID == l.self && m.nonce() != "" {
		l.nonces.put(m.ID, m.nonce())
	}
	if !m.fromPerson() || !l.serves(m.Guild) {
		return
	}
	select {
	case l.backlog <- m:
	default:
		l.log.Error("too many messages are waiting, so one is lost", "channel", m.Channel, "message", m.ID)
	}
}

func (l *listener) hearInOrder(ctx context.Context) {
	lost := 0
	for m := range l.backlog {
		if ctx.Err() != nil || !l.insist(ctx, "taking a message", func() error { return l.hear(ctx, m) }) {
			lost++
		}
	}
	if lost > 0 {
		l.log.Error("stopped before every message was taken", "lost", lost)
	}
}

func (l *listener) hear(ctx context.Context, m *message) error {
	event, err := l.event(ctx, m)
	if err != nil {
		return err
	}
	return l.handler.Hear(ctx, event)
}

func (l *listener) keepRegistering(ctx context.Context, application string) {
	l.insist(ctx, "registering /"+commandName, func() error { return l.registerCommand(ctx, application) })
}

// insist tries until it succeeds or Discord refuses, and reports whether either
// came before the context's end. It is for work that nobody else would try again.
func (l *listener) insist(ctx context.Context, doing string, try func() error) bool {
	for failures := 0; ; failures++ {
		err := try()
		switch {
		case err == nil:
			return true
		case ctx.Err() != nil:
			return false
		case errors.Is(err, chat.ErrRefused):
			l.log.Error(doing+" failed for good", "error", err)
			return true
		}
		wait := doubled(l.pace.retry, min(failures, 3))
		if busy, ok := errors.AsType[*chat.BusyError](err); ok {
			wait = busy.RetryAfter
		}
		l.log.Warn(doing+" failed and will be tried again", "error", err, "retry_in", wait)
		if !sleep(ctx, wait) {
			return false
		}
	}
}
