package bot

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
)

// settle records how an attempt at a parcel ended.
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
	case busy != nil:
		w.noteBlindness(p, false)
	default:
		w.bot.log.Warn("a delivery failed and will be tried again", "thread", threadID(w.id), "run", p.Run, "op", p.Op, "error", err)
		w.noteBlindness(p, errors.Is(err, errBlind))
		w.stepAsideAfter(p)
	}
	if p.Late && w.parcels[p.Number] == nil {
		w.announceAfter(p)
	}
}

// noteBlindness keeps a parcel's Blind up to date after an attempt that did not succeed.
func (c *conversation) noteBlindness(p *parcel, blind bool) {
	switch {
	case blind && p.Blind.IsZero():
		p.Blind = time.Now()
		c.save(p)
	case !blind && !p.Blind.IsZero():
		p.Blind = time.Time{}
		c.save(p)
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
		} else if p.Run != "" {
			w.warn(p.Run, repliesLost)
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
