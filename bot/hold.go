package bot

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/stored"
	"github.com/bobbin/bobbin/store"
)

// standBack lets a replica rejoin the end of the line of takers before it hands over what
// it cannot serve.
const standBack = 20 * time.Millisecond

// errDrained ends a worker whose replica is stopping.
var errDrained = errors.New("the replica is stopping")

func errNotConnected(to chat.Place) error {
	return stored.Unservable("this replica is not connected to " + to.Platform)
}

// hold serves a conversation until it has no more work, or until stopping is closed.
func (b *Bot) hold(parent context.Context, stopping <-chan struct{}, lease store.Lease, snapshot store.Snapshot) {
	ctx, lose := context.WithCancelCause(parent)
	held, thread := keepRenewing(ctx, lease, lose), threadID(snapshot.Conversation)
	err := b.serve(ctx, stopping, held, snapshot)
	lose(err)
	defer held.stop()

	handOver := errors.Is(err, errDrained) || err != nil && parent.Err() != nil
	if reason, declined := errors.AsType[stored.Unservable](err); declined {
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
func (b *Bot) serve(ctx context.Context, stopping <-chan struct{}, lease *heldLease, snapshot store.Snapshot) error {
	var q inquiry
	for {
		w := b.newWorker(ctx, lease, &q)
		err := w.serve(stopping, snapshot)
		w.giveUp(err)
		w.helpers.Wait()
		if !isDefect(err) {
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
