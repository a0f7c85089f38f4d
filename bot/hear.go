package bot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

const maxSpeakers = 200

// hear decides what a message is: a stop, an answer, a decision, a turn that must
// wait its time, or none of the bot's business.
func (w *worker) hear(m *message) {
	if !w.settleAt(m) {
		return
	}
	if m.addressed() {
		w.Speakers = appendNew(w.Speakers, m.User)
		w.Speakers = w.Speakers[max(len(w.Speakers)-maxSpeakers, 0):]
	}
	asked, question := w.pauseOf(m.User, isQuestion)
	switch {
	case w.threadless() && (m.Workflow != "" || w.bot.namesWorkflow(m.Text)):
		if asked != nil {
			w.advance(asked, engine.Cancel{})
		}
		w.enqueue(m)
	case m.Workflow != "":
		w.enqueue(m)
	case m.Aside && !m.addressed() && (asked == nil || !m.onlyMentions()):
	case isWord(m.Text, "stop") && !offers(question, m.Text):
		w.stopFor(m)
	case asked != nil:
		w.answerTyped(asked, question, m)
	case w.pickTyped(m), w.decideTyped(m), w.tellWaiting(m):
	case m.addressed() || w.followsUp(m):
		w.enqueue(m)
	}
}

// settleAt gives a new conversation the place of its first message, and reports
// whether this replica can serve it there.
func (w *worker) settleAt(m *message) bool {
	if w.Place == (chat.Place{}) {
		w.Place, w.Direct = m.Place, m.Direct
	}
	if w.platform() == nil {
		w.giveUp(errNotConnected(w.Place))
	}
	return w.platform() != nil
}

// threadless reports whether the conversation is a whole direct chat. Having no
// new thread to go to, it starts afresh with each run command.
func (c *conversation) threadless() bool { return c.Direct && c.Place.Thread == "" }

func isQuestion(wait *engine.Wait) bool { return wait.Question != nil }
func isApproval(wait *engine.Wait) bool { return wait.Approval != nil }

// pauseOf finds a matching wait in the newest of a user's runs that has one.
func (w *worker) pauseOf(user chat.UserID, matches func(*engine.Wait) bool) (*turn, *engine.Wait) {
	t := w.findTurn(func(t *turn) bool { return startedBy(t.Run, w.Place.Platform, user) && t.Run.FindWait(matches) != nil })
	if t == nil {
		return nil, nil
	}
	return t, t.Run.FindWait(matches)
}

// offers reports whether text is the label of one of a question's options.
func offers(wait *engine.Wait, text string) bool {
	if wait == nil {
		return false
	}
	_, matches := engine.MatchOption(wait.Question.Options, text)
	return matches
}

// onlyMentions tells an answer to "who?" from a remark to someone else.
func (m *message) onlyMentions() bool {
	rest := m.Text
	for _, user := range m.Mentions {
		rest = strings.ReplaceAll(rest, "@"+string(user), "")
	}
	return strings.Trim(rest, " ,.") == ""
}

func (w *worker) followsUp(m *message) bool {
	definition, err := w.bot.config.Catalog.Get(w.Workflow)
	return err == nil && definition.FollowUps && slices.Contains(w.Speakers, m.User)
}

func (w *worker) answerTyped(t *turn, wait *engine.Wait, m *message) {
	if _, refusal := w.bot.authorise(w.ctx, t.Run, wait, chat.Origin{User: m.User, Place: w.Place}, people.Recent); refusal != "" {
		w.tell(refusal)
		return
	}
	w.advance(t, engine.Answer{Wait: wait.ID, Text: w.withNames(m)})
}

// decideTyped settles an approval that is the person's own to decide, if that is
// what they typed.
func (w *worker) decideTyped(m *message) bool {
	t, wait := w.pauseOf(m.User, func(wait *engine.Wait) bool { return isApproval(wait) && wait.Approval.Approvers.Empty() })
	approve, reason, isDecision := parseDecision(m.Text)
	if t == nil || !isDecision {
		return false
	}
	by, refusal := w.bot.authorise(w.ctx, t.Run, wait, chat.Origin{User: m.User, Place: w.Place}, people.Current)
	if refusal != "" {
		w.tell(refusal)
	} else {
		w.decide(t, engine.Decision{Wait: wait.ID, Approve: approve, By: by, Reason: reason})
	}
	return true
}

// tellWaiting answers an unmentioned follow-up from someone whose approval waits.
// Where follow-ups need a mention, it says so once and then leaves people to talk.
func (w *worker) tellWaiting(m *message) bool {
	t, wait := w.pauseOf(m.User, isApproval)
	if t == nil || m.Mentioned || isWord(m.Text, "help") || w.bot.namesWorkflow(m.Text) {
		return false
	}
	p := t.Pauses[wait.ID]
	if !p.Told || m.Direct || w.followsUp(m) {
		p.Told, t.changed = true, true
		w.post(t.Run.ID, w.waitingNotice(t, wait))
	}
	return true
}

// stopFor cancels what a person has under way: a run that is working or asking,
// else their messages that have not had their turn, else their newest run.
func (w *worker) stopFor(m *message) {
	theirs := func(t *turn) bool { return startedBy(t.Run, w.Place.Platform, m.User) }
	asking, _ := w.pauseOf(m.User, isQuestion)
	active := cmp.Or(w.findTurn(func(t *turn) bool { return theirs(t) && t.Run.Status == engine.Running }), asking)
	switch newest := w.findTurn(theirs); {
	case active != nil:
		w.advance(active, engine.Cancel{})
	case w.closePicker(m.User, compose.Stopped, nil) || w.withdraw(m.User):
		w.tell(compose.Stopped)
	case newest != nil:
		w.advance(newest, engine.Cancel{})
	case m.addressed():
		w.tell(compose.NothingToStop)
	}
}

// withNames returns a message's text with people's names in place of their ids.
func (w *worker) withNames(m *message) string {
	const maxNamed = 10
	if len(m.Mentions) == 0 {
		return m.Text
	}
	ctx, cancel := context.WithTimeout(w.ctx, intakeTime)
	defer cancel()
	// Longest first, since one id may begin with another.
	users := slices.SortedFunc(slices.Values(m.Mentions[:min(len(m.Mentions), maxNamed)]), func(a, b chat.UserID) int { return len(b) - len(a) })
	var pairs []string
	for _, user := range users {
		if person, err := w.bot.people.Identify(ctx, w.Place.Platform, user, people.Recent); err == nil {
			pairs = append(pairs, "@"+string(user), "@"+person.Name)
		}
	}
	return strings.NewReplacer(pairs...).Replace(m.Text)
}
