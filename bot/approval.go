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
		case !w.alive(p.Approvers[known].Card):
			p.Approvers[known] = &approver{Accounts: contact, Card: w.postRequest(t, wait, contact[0])}
		case summon.Remind && w.reached(p.Approvers[known]):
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

// summonLater tries again to reach approvers, less often as the request ages.
func (w *worker) summonLater(t *turn, wait int) {
	const soonest, latest = 15 * time.Second, 5 * time.Minute
	now := w.bot.now()
	again := now.Add(min(max(now.Sub(t.Pauses[wait].Opened), soonest), latest))
	w.setAlarm(alarm{Run: t.Run.ID, Wait: wait, Purpose: summonAgain}, again)
}

// announceAfter follows a late parcel that has left the outbox, if it ended an open request.
func (w *worker) announceAfter(late *parcel) {
	t := w.turn(late.Run)
	if t == nil {
		return
	}
	for wait, p := range t.Pauses {
		if slices.ContainsFunc(p.Approvers, func(a *approver) bool { return a.Card == late.Card && !w.late(a.Card) }) {
			w.send(&parcel{Op: opAnnounce, Run: t.Run.ID, Wait: wait})
		}
	}
}

func (w *worker) postRequest(t *turn, wait *engine.Wait, to engine.User) (card int) {
	if wait.Approval.Handoff {
		w.sendTranscript(t, wait, to)
	}
	for _, file := range wait.Approval.Attachments {
		upload := enclosure(t, wait, to)
		upload.Op, upload.File = opUpload, &file
		w.send(&upload)
	}
	return w.postDirect(t, to, compose.Approval(t.Run, wait))
}

// enclosure is the envelope for what goes ahead of a request, and is of no use without it.
func enclosure(t *turn, wait *engine.Wait, to engine.User) parcel {
	return parcel{Run: t.Run.ID, Wait: wait.ID, To: chat.Place{Platform: to.Platform}, User: chat.UserID(to.ID)}
}

func (w *worker) postDirect(t *turn, to engine.User, message chat.Message) (card int) {
	return w.postPages(parcel{Run: t.Run.ID, To: chat.Place{Platform: to.Platform}, User: chat.UserID(to.ID)}, message)
}

// announce acts on each announce parcel that has come to the front, which is when
// every post before it has been delivered or refused, or is late.
func (w *worker) announce() {
	for front := w.front(approversLane); front != nil && front.Op == opAnnounce; front = w.front(approversLane) {
		w.discard(front)
		t, wait, p := w.subject(front)
		switch {
		case w.tryOtherAccounts(t, wait, p):
			w.send(&parcel{Op: opAnnounce, Run: t.Run.ID, Wait: wait.ID})
		case w.unwatched(t):
			hope := slices.ContainsFunc(p.Approvers, func(a *approver) bool { return w.alive(a.Card) })
			if !hope && p.Card == 0 && !p.Told {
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
			if w.late(a.Card) {
				w.recall(t, wait, a)
			}
			a.Accounts, tried = a.Accounts[1:], true
			a.Card = w.postRequest(t, wait, a.Accounts[0])
		}
	}
	return tried
}

// recall takes back a late request, since no decision would reach that copy. A later summon
// starts over in case the other accounts fail too.
func (w *worker) recall(t *turn, wait *engine.Wait, a *approver) {
	request := w.parcels[a.Card]
	w.discardIf(func(p *parcel) bool { return p.Run == t.Run.ID && p.Wait == wait.ID && p.sameApprover(request) })
	w.cancelPosts(a.Card)
	w.remove(a.Card)
	w.summonLater(t, wait.ID)
}

func (w *worker) waitingNotice(t *turn, wait *engine.Wait) chat.Message {
	return compose.Waiting(t.Run, wait, w.reachOf(t.Pauses[wait.ID]))
}

// reached reports whether an approver has the request, or is about to.
func (c *conversation) reached(a *approver) bool { return c.alive(a.Card) && !c.late(a.Card) }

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
