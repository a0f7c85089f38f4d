package bot

import (
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/internal/desk"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

// A request for named approvers takes four kinds of parcel, in order: an index puts it
// on the approvals page, a summon looks the approvers up, posts take it to each,
// and an announce tells the thread who has it.

// approver is one person to whom a request goes.
type approver struct {
	// Accounts starts with the one that was written to. The rest are tried in
	// order if that fails.
	Accounts people.Contact `json:"accounts"`
	Card     int            `json:"card"`
	Reminder int            `json:"reminder,omitempty"`
}

func (w *worker) requestApproval(t *turn, wait *engine.Wait) {
	p := &pause{Opened: w.bot.now()}
	set(&t.Pauses, wait.ID, p)
	w.wakeDuring(t, wait)
	approvers := wait.Approval.Approvers
	if t.Run.Request.Source == engine.FromAPI {
		return
	}
	// Every member is a viewer, and the thread is where they can all be found,
	// unless it is the requester's own direct chat.
	if approvers.Empty() || slices.Contains(approvers.Roles, engine.Viewer) && (!w.Direct || wait.Approval.AllowSelf) {
		p.Card = w.post(t.Run.ID, compose.Approval(t.Run, wait))
	}
	if !approvers.Empty() {
		w.send(&parcel{Op: opIndex, Request: desk.NewRequest(t.Run, wait, p.Opened)})
		w.send(&parcel{Op: opSummon, Run: t.Run.ID, Wait: wait.ID})
		w.setAlarm(alarm{Run: t.Run.ID, Wait: wait.ID, Purpose: remind}, p.Opened.Add(wait.Until.Sub(p.Opened)/2))
	}
}

// subject returns the approval that a summon or an announce is about, for changing.
// Closing an approval takes those parcels out of the outbox, so it is always open.
func (w *worker) subject(of *parcel) (*turn, *engine.Wait, *pause) {
	t := w.turn(of.Run)
	t.changed = true
	return t, t.Run.Wait(of.Wait), t.Pauses[of.Wait]
}

// summoned sends the request to those on the roster who do not have it, and a
// reminder, if it is time for that, to those who do.
func (w *worker) summoned(summon *parcel, roster people.Roster) {
	t, wait, p := w.subject(summon)
	for _, contact := range roster.Contacts {
		if !wait.Approval.AllowSelf && people.Same(contact[0], t.Run.Request.User) {
			continue
		}
		known := slices.IndexFunc(p.Approvers, func(a *approver) bool { return people.Same(a.Accounts[0], contact[0]) })
		switch {
		case known < 0:
			p.Approvers = append(p.Approvers, &approver{Accounts: contact, Card: w.postRequest(t, wait, contact[0])})
		case w.sought(p.Approvers[known].Card):
			w.summonLater(t, wait.ID)
		case !w.reached(p.Approvers[known]):
			p.Approvers[known] = &approver{Accounts: contact, Card: w.postRequest(t, wait, contact[0])}
		case summon.Remind:
			p.Approvers[known].Reminder = w.postDirect(t, p.Approvers[known].Accounts[0], compose.Reminder(t.Run, wait))
		}
	}
	p.Missing = roster.Missing
	for _, role := range roster.Unlisted {
		p.Missing = append(p.Missing, compose.Holders(role))
	}
	if roster.Err != nil {
		w.bot.log.Warn("looking up approvers", "run", t.Run.ID, "error", roster.Err)
	}
	if roster.Retry {
		w.summonLater(t, wait.ID)
	}
	w.send(&parcel{Op: opAnnounce, Run: t.Run.ID, Wait: wait.ID})
}

// summonLater tries again to reach approvers, ever less often.
func (w *worker) summonLater(t *turn, wait int) {
	now := w.bot.now()
	again := now.Add(max(now.Sub(t.Pauses[wait].Opened), 15*time.Second))
	w.setAlarm(alarm{Run: t.Run.ID, Wait: wait, Purpose: summonAgain}, again)
}

// summonLaterFor follows a parcel that ran out of tries, if it held an open request.
func (w *worker) summonLaterFor(failed *parcel) {
	t := w.turn(failed.Run)
	if t == nil {
		return
	}
	for wait, p := range t.Pauses {
		if slices.ContainsFunc(p.Approvers, func(a *approver) bool { return a.Card == failed.Card }) {
			w.summonLater(t, wait)
		}
	}
}

func (w *worker) postRequest(t *turn, wait *engine.Wait, to engine.User) (card int) {
	if wait.Approval.Handoff {
		w.sendTranscript(t, to)
	}
	for _, file := range wait.Approval.Attachments {
		w.send(&parcel{Op: opUpload, Run: t.Run.ID, Wait: wait.ID, To: chat.Place{Platform: to.Platform}, User: chat.UserID(to.ID), File: &file})
	}
	return w.postDirect(t, to, compose.Approval(t.Run, wait))
}

func (w *worker) postDirect(t *turn, to engine.User, message chat.Message) (card int) {
	return w.postPages(parcel{Run: t.Run.ID, To: chat.Place{Platform: to.Platform}, User: chat.UserID(to.ID)}, message)
}

// announce acts on each announce parcel that has come to the front, which is when
// every post before it has been delivered or refused.
func (w *worker) announce() {
	for front := w.front(approversLane); front != nil && front.Op == opAnnounce; front = w.front(approversLane) {
		w.discard(front)
		t, wait, p := w.subject(front)
		switch {
		case w.tryOtherAccounts(t, wait, p):
			w.send(&parcel{Op: opAnnounce, Run: t.Run.ID, Wait: wait.ID})
		case w.unwatched(t):
			if reach := w.reachOf(p); len(reach.Reached) == 0 && !reach.InThread && !p.Told {
				p.Told = true
				w.tellOwner(w.waitingNotice(t, wait))
			}
		case p.Notice != 0:
			w.redraw(p.Notice, w.waitingNotice(t, wait), nil)
		case p.Card == 0 || len(w.reachOf(p).Unreached) > 0:
			p.Notice = w.post(t.Run.ID, w.waitingNotice(t, wait))
		}
	}
}

// tryOtherAccounts writes to the next account of each approver who was not
// reached, and reports whether there was any.
func (w *worker) tryOtherAccounts(t *turn, wait *engine.Wait, p *pause) (tried bool) {
	for _, a := range p.Approvers {
		if !w.reached(a) && len(a.Accounts) > 1 {
			// Should the first copy turn up, no decision would reach it.
			w.remove(a.Card)
			a.Accounts, tried = a.Accounts[1:], true
			a.Card = w.postRequest(t, wait, a.Accounts[0])
		}
	}
	return tried
}

func (w *worker) waitingNotice(t *turn, wait *engine.Wait) chat.Message {
	return compose.Waiting(t.Run, wait, w.reachOf(t.Pauses[wait.ID]))
}

// reached reports whether an approver has the request, or is about to.
func (c *conversation) reached(a *approver) bool { return c.alive(a.Card) && !c.sought(a.Card) }

func (c *conversation) reachOf(p *pause) compose.Reach {
	reach := compose.Reach{InThread: p.Card != 0, Unreached: slices.Clone(p.Missing)}
	for _, a := range p.Approvers {
		if c.reached(a) {
			reach.Reached = append(reach.Reached, a.Accounts[0].Name)
		} else {
			reach.Unreached = append(reach.Unreached, a.Accounts[0].Name)
		}
	}
	return reach
}

// closeApproval says on every copy of a request how it ended. The verdict is nil
// if the run ended first.
func (w *worker) closeApproval(t *turn, wait *engine.Wait, p *pause, verdict *engine.Verdict) {
	for _, purpose := range []purpose{summonAgain, remind, stayAlive} {
		w.setAlarm(alarm{Run: t.Run.ID, Wait: wait.ID, Purpose: purpose}, time.Time{})
	}
	settle := func(card int, at chat.Place) {
		if w.bot.platforms[at.Platform] != nil && w.alive(card) {
			surface := w.bot.surface(at)
			w.redraw(card, surface.Settled(surface.LastPage(compose.Approval(t.Run, wait)), verdict), w.clicked)
		}
	}
	settle(p.Card, w.Place)
	ruling := compose.Plain(t.Run.Label(wait.Step), compose.Ruling(verdict))
	for _, a := range p.Approvers {
		w.cancelPosts(a.Card)
		settle(a.Card, chat.Place{Platform: a.Accounts[0].Platform})
		w.cancelPosts(a.Reminder)
		w.redraw(a.Reminder, ruling, nil)
	}
	if wait.Approval.Approvers.Empty() {
		return
	}
	w.discardIf(func(other *parcel) bool { return other.Run == t.Run.ID && other.Wait == wait.ID })
	filed := desk.NewRequest(t.Run, wait, p.Opened)
	filed.Closed, filed.Verdict = w.bot.now(), verdict
	w.send(&parcel{Op: opIndex, Request: filed})
	w.redraw(p.Notice, ruling, nil)
}
