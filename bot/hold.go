package bot

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
)

// standBack lets a replica rejoin the end of the line of takers before it hands over what
// it cannot serve.
const standBack = 20 * time.Millisecond

// errDrained ends a worker whose replica is stopping.
var errDrained = errors.New("the replica is stopping")

// unservable is why a conversation is for another replica: one of a later release, or
// one that is connected to its platform.
type unservable string

func (u unservable) Error() string { return string(u) }

func errNotConnected(to chat.Place) error {
	return unservable("this replica is not connected to " + to.Platform)
}

// hold serves a conversation until it has no more work, or until stopping is closed.
func (b *Bot) hold(parent context.Context, stopping <-chan struct{}, lease store.Lease, snapshot store.Snapshot) {
	ctx, lose := context.WithCancelCause(parent)
	kept, thread := keep(ctx, lease, lose), threadID(snapshot.Conversation)
	err := b.serve(ctx, stopping, kept, snapshot)
	lose(err)
	defer kept.stop()

	handOver := errors.Is(err, errDrained) || err != nil && parent.Err() != nil
	if reason, declined := errors.AsType[unservable](err); declined {
		if b.complaints.due(string(reason), time.Hour) {
			b.log.Warn("leaving conversations untouched for another replica", "first", thread, "reason", reason)
		}
		// One that comes straight back twice has no other taker just now, and waits out its lease.
		if err = nil; b.declined.due(thread, time.Second) || b.declined.due(thread+" again", time.Second) {
			time.Sleep(standBack)
			handOver = true
		}
	}
	if handOver {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(parent), time.Second)
		defer cancel()
		err = lease.HandOver(ctx)
	}
	if err != nil {
		b.log.Error("leaving a conversation for its next holder", "thread", thread, "error", err)
	}
}

// serve sets a worker to a conversation. After a defect, another starts over from the
// last commit, for as long as the inquiry has something left to try.
func (b *Bot) serve(ctx context.Context, stopping <-chan struct{}, lease *keeper, snapshot store.Snapshot) error {
	var q inquiry
	for {
		w := b.newWorker(ctx, lease, &q)
		err := w.serve(stopping, snapshot)
		w.giveUp(err)
		w.helpers.Wait()
		if !errors.Is(err, errDefect) {
			return err
		}
		if !q.open {
			b.log.Error("starting a conversation over from its last commit", "thread", threadID(snapshot.Conversation), "error", err)
		}
		if !q.learn(err) {
			return err
		}
		if snapshot.State, err = b.store.PeekAll(ctx, snapshot.Conversation); err != nil {
			return err
		}
		snapshot.Inbox = nil
	}
}

// throttle lets each thing happen once in a while. Its zero value is ready, and it is
// safe for concurrent use.
type throttle struct {
	mu    sync.Mutex
	until map[string]time.Time
	swept time.Time
}

// due reports whether a thing may happen now, and if so bars it for a period.
func (t *throttle) due(thing string, period time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if now.Sub(t.swept) > period {
		maps.DeleteFunc(t.until, func(_ string, until time.Time) bool { return now.After(until) })
		t.swept = now
	}
	if now.Before(t.until[thing]) {
		return false
	}
	set(&t.until, thing, now.Add(period))
	return true
}
