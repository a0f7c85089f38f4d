package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/store"
)

const (
	firstBackoff = time.Second
	maxBackoff   = 30 * time.Second
	// A post is tried for a day, and tidying for an hour.
	postPatience = 24 * time.Hour
	tidyPatience = time.Hour
	// A stream's last edit gets this many tries, and waits this long for a rate
	// limit, before the text is posted anew.
	finishTries    = 3
	finishPatience = 5 * time.Second
	// The correction of an earlier piece waits longer, since posting it anew would
	// put it out of order.
	correctionPatience = 90 * time.Second
	summonTime         = 10 * time.Minute
)

// doubtFirstPost marks the one post that the last holder may have been sending.
func (w *worker) doubtFirstPost() {
	if front := w.nextPost(); front != nil {
		front.doubtful = true
	}
}

// nextTidying returns the tidying parcel that is due first, or nil. One for a card
// that is still to be posted is not due at all.
func (w *worker) nextTidying() *parcel {
	var first *parcel
	for _, number := range w.Outbox {
		p := w.parcels[number]
		if p.tidies() && w.parcels[p.Card] == nil && (first == nil || p.notBefore.Before(first.notBefore)) {
			first = p
		}
	}
	return first
}

// outboxIdle reports whether the outbox can do without a worker, and if so, until
// when. A zero time means for good.
func (w *worker) outboxIdle() (idle bool, until time.Time) {
	if w.posting != nil || w.tidying != nil || w.nextPost() != nil {
		return false, until
	}
	if next := w.nextTidying(); next != nil {
		return time.Until(next.notBefore) > store.LeaseTerm, next.notBefore
	}
	return true, until
}

// dispatch starts the next delivery in each lane that is free.
func (w *worker) dispatch() {
	if w.posting == nil {
		w.occupy(&w.posting, cmp.Or(w.nextPost(), w.frame))
		w.frame = nil
	}
	if w.tidying == nil {
		w.occupy(&w.tidying, w.nextTidying())
	}
}

func (w *worker) occupy(lane **parcel, p *parcel) {
	if p == nil {
		return
	}
	if time.Now().Before(p.notBefore) {
		w.wakeAt(p.notBefore)
		return
	}
	*lane = p
	attempt := w.attempt(p)
	w.spawn(func() func() {
		settle := attempt()
		return func() {
			*lane = nil
			// A parcel may have been superseded while it was under way.
			if w.parcels[p.Number] == p || p.Op == opFrame {
				settle()
			}
		}
	})
}

// attempt returns the slow part of a delivery, which must not touch the
// conversation. That in turn returns the part that records the outcome.
func (w *worker) attempt(p *parcel) func() (settle func()) {
	if p.Op == opSummon {
		approvers, platform := w.turn(p.Run).Run.Wait(p.Wait).Approval.Approvers, w.Place.Platform
		return func() func() {
			ctx, cancel := context.WithTimeout(w.ctx, summonTime)
			defer cancel()
			roster := w.bot.people.Reach(ctx, approvers, platform)
			return func() {
				w.discard(p)
				w.summoned(p, roster)
			}
		}
	}
	d := delivery{
		bot: w.bot, lease: w.lease, parcel: *p, card: w.Cards[p.Card],
		key: w.keyOf(p.Number), cardKey: w.keyOf(p.Card),
	}
	return func() func() {
		posted, err := d.deliver(w.ctx)
		return func() { w.settle(p, posted, err) }
	}
}

func (c *conversation) keyOf(parcel int) string { return postKey(c.id, c.Born, parcel) }

func (w *worker) settle(p *parcel, posted card, err error) {
	busy, isBusy := errors.AsType[*chat.BusyError](err)
	switch {
	case p.Op == opFrame:
		w.framed(p, err)
	case err == nil:
		if w.discard(p); p.Op == opPost && p.Card == p.Number {
			set(&w.Cards, p.Card, posted)
			w.forward(p, posted)
		}
	case errors.Is(err, chat.ErrTooLong) && w.halve(p):
	case errors.Is(err, chat.ErrTooLong), errors.Is(err, chat.ErrRefused), errors.Is(err, chat.ErrNoSuchUser), p.hopeless(busy):
		w.abandon(p, err)
	case isBusy:
		p.notBefore = time.Now().Add(busy.RetryAfter)
	default:
		w.bot.log.Warn("a delivery failed and will be tried again", "thread", threadID(w.id), "op", p.Op, "error", err)
		p.doubtful, p.notBefore = true, time.Now().Add(min(firstBackoff<<min(p.failures, 10), maxBackoff))
		p.failures++
	}
}

// hopeless reports whether a parcel that has just failed has had enough tries.
func (p *parcel) hopeless(busy *chat.BusyError) bool {
	switch {
	case p.Op == opFinish && busy != nil && p.Reserved:
		return time.Since(p.Queued)+busy.RetryAfter > finishPatience
	case p.Op == opFinish && busy != nil:
		return time.Since(p.Queued) > correctionPatience
	case p.Op == opFinish:
		return p.failures+1 >= finishTries
	case p.Op == opHome:
		return true
	case p.Op == opWhisper && busy == nil:
		// It cannot be looked for, so another try might double it.
		return true
	case p.tidies():
		return time.Since(p.Queued) > tidyPatience
	default:
		return time.Since(p.Queued) > postPatience
	}
}

// halve replaces a post that the platform found too long with smaller ones.
func (w *worker) halve(p *parcel) bool {
	pages := compose.Halve(p.Message)
	if p.Op != opPost || p.Message.Partial || len(pages) < 2 {
		return false
	}
	w.replace(p, *p, p.Number, pages)
	return true
}

func (c *conversation) replace(p *parcel, envelope parcel, last int, pages []chat.Message) {
	place := slices.Index(c.Outbox, p.Number)
	c.discard(p)
	c.insertPages(place, envelope, last, pages)
}

// abandon gives up on a parcel, so that it blocks no other.
func (w *worker) abandon(p *parcel, err error) {
	w.bot.log.Warn("a delivery failed for good", "thread", threadID(w.id), "run", p.Run, "op", p.Op, "error", err)
	switch p.Op {
	case opFinish:
		w.replace(p, parcel{Op: opPost, Run: p.Run, To: w.Place}, 0, []chat.Message{p.Message})
		w.remove(p.Card)
		if !w.alive(p.Card) {
			w.bot.unreserve(w.ctx, w.bot.limits(w.Place).Edits, w.keyOf(p.Card))
		}
	case opPost:
		w.discard(p)
		if p.User != "" {
			// Nobody may be left to approve what they have seen only part of.
			w.discardIf(func(rest *parcel) bool { return rest.Op == opPost && rest.Card == p.Card })
		}
		if p.Start != nil {
			w.whisper(*p.Origin, compose.CannotPost)
		}
		if p.Run != "" {
			w.warn(p.Run, "a message could not be delivered on "+p.To.Platform)
		}
	default:
		w.discard(p)
	}
}
