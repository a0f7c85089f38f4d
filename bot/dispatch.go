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

// summonTime lets the lookups for a large role wait out several rate limits.
const summonTime = 10 * time.Minute

// sending is a delivery that is under way.
type sending struct {
	*parcel
	began time.Time
}

// doubtFronts marks the posts that the last holder may have been sending.
func (w *worker) doubtFronts() {
	for _, l := range []lane{threadLane, approversLane} {
		if front := w.front(l); front != nil {
			front.mayHaveArrived(front.Queued)
		}
	}
	for _, p := range w.parcels {
		if p.Late {
			p.mayHaveArrived(p.Queued)
		}
	}
}

func (w *worker) delivering() bool { return w.sending != [lanes]sending{} }

// outboxIdle reports whether the outbox can do without a worker, and if so, until
// when. A zero time means for good.
func (w *worker) outboxIdle() (idle bool, until time.Time) {
	if w.delivering() || w.front(threadLane) != nil || w.front(approversLane) != nil {
		return false, until
	}
	if next := w.front(tidyLane); next != nil {
		return time.Until(next.notBefore) > store.LeaseTerm, next.notBefore
	}
	return true, until
}

// dispatch starts the next delivery in each lane that is free.
func (w *worker) dispatch() {
	for l := range lanes {
		next := w.front(l)
		if l == threadLane {
			next, w.frame = cmp.Or(next, w.frame), nil
		}
		switch {
		case next == nil || w.sending[l].parcel != nil:
		case time.Now().Before(next.notBefore):
			w.wakeAt(next.notBefore)
		default:
			w.occupy(l, next)
		}
	}
}

func (w *worker) occupy(l lane, p *parcel) {
	w.sending[l] = sending{p, time.Now()}
	attempt := w.attempt(p)
	w.spawn(func() func() {
		var settle func()
		if defect := contain(func() { settle = attempt() }); defect != nil {
			w.bot.log.Error("making a delivery", "thread", threadID(w.id), "error", defect)
			settle = func() { w.settle(p, time.Now(), card{}, chat.ErrRefused) }
		}
		return func() {
			w.sending[l] = sending{}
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
	began := time.Now()
	d := delivery{
		bot: w.bot, lease: w.lease, parcel: *p, card: w.Cards[p.Card],
		key: w.keyOf(p.Number), cardKey: w.keyOf(p.Card),
	}
	return func() func() {
		posted, err := d.deliver(w.ctx)
		d.report(err)
		return func() { w.settle(p, began, posted, err) }
	}
}

func (c *conversation) keyOf(parcel int) string { return postKey(c.id, c.Born, parcel) }

func (w *worker) settle(p *parcel, began time.Time, posted card, err error) {
	busy, _ := errors.AsType[*chat.BusyError](err)
	switch {
	case p.Op == opFrame:
		w.framed(p, busy)
	case err == nil:
		w.delivered(p, began, posted)
	case errors.Is(err, errUnsent):
		w.bot.log.Warn("a delivery waits for the store", "thread", threadID(w.id), "op", p.Op, "error", err)
		p.notBefore = time.Now().Add(time.Second)
	case errors.Is(err, chat.ErrTooLong) && w.halve(p):
	case isFinal(err):
		w.abandon(p, err)
	case !p.retryLater(began, busy):
		w.abandon(p, err)
	case busy == nil:
		w.bot.log.Warn("a delivery failed and will be tried again", "thread", threadID(w.id), "run", p.Run, "op", p.Op, "error", err)
		w.stepAsideAfter(p)
	}
	if p.Late && w.parcels[p.Number] == nil {
		w.announceAfter(p)
	}
}

// isFinal reports whether an error says that trying again is no use.
func isFinal(err error) bool {
	return errors.Is(err, chat.ErrTooLong) || errors.Is(err, chat.ErrRefused) || errors.Is(err, chat.ErrNoSuchUser)
}

func (w *worker) delivered(p *parcel, began time.Time, posted card) {
	if w.discard(p); p.Op == opPost && w.Unopened && p.To == w.Place && !p.Elsewhere {
		w.openThreadAt(posted)
	}
	if p.Op == opPost && p.Card == p.Number {
		posted.Since = cmp.Or(p.tried, began)
		set(&w.Cards, p.Card, posted)
		w.forward(p, posted)
	} else if p.Op == opSeek && posted.ID != "" {
		set(&w.Cards, p.Number, posted)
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
	w.releaseUnspent(p, err)
	switch p.Op {
	case opFinish:
		w.postAnew(p)
	case opPost:
		w.discard(p)
		if p.User != "" {
			// Nobody may be left to approve what they have seen only part of.
			w.discardIf(func(rest *parcel) bool { return rest.Op == opPost && rest.Card == p.Card })
		}
		if p.Start != nil {
			w.launchFailed(p)
		}
		if p.Run != "" {
			w.undelivered(p)
		}
	case opUpload:
		w.replace(p, parcel{Op: opPost, Run: p.Run, Wait: p.Wait, To: p.To, User: p.User, Card: w.next()}, 0, []chat.Message{compose.NotAttached(p.File)})
	case opNotify:
		if w.discard(p); w.Unopened {
			w.post("", p.Message)
		}
	default:
		w.discard(p)
	}
}

// releaseUnspent gives back what was reserved for an abandoned parcel, unless the
// platform has counted its call.
func (w *worker) releaseUnspent(p *parcel, err error) {
	if _, busy := errors.AsType[*chat.BusyError](err); !busy && w.alive(p.Card) {
		return
	}
	switch p.Op {
	case opFinish:
		w.bot.pacer.Unreserve(w.ctx, w.bot.limits(w.Place).Edits, w.keyOf(p.Card))
	case opRemove:
		w.bot.pacer.Unreserve(w.ctx, w.bot.limits(w.Place).Removals, w.keyOf(p.Card))
	}
}
