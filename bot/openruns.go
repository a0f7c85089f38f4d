package bot

import (
	"context"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// maxOpenRuns is how many of a person's newest runs in a channel are looked through.
const maxOpenRuns = 50

// openRun is an entry in the index of what one person has under way in one channel.
// It lets words from outside a thread find their run.
type openRun struct {
	stamp
	Thread string `json:"thread"`
	Run    string `json:"run"`
	// Asked is when the run's waiting question was asked, in a direct chat only.
	Asked time.Time `json:"asked,omitzero"`
	// Idle is set while the run is neither working nor asking.
	Idle bool `json:"idle,omitempty"`
}

func (c *conversation) openRunKey(run *engine.Run) store.Key {
	return store.Key{Group: c.id.Group, Index: openIndex(chat.UserID(run.Request.User.ID)), Name: serialOf(run.ID) + "/" + c.id.Name}
}

func openIndex(user chat.UserID) string { return "open/" + string(user) }

// listRun brings a run's entry up to date with the next commit.
func (c *conversation) listRun(t *turn) {
	if c.Unattended {
		return
	}
	var asked time.Time
	question := t.Run.FindWait(isQuestion)
	if question != nil && c.Direct {
		asked = t.Pauses[question.ID].Opened
	}
	idle := question == nil && t.Run.Status != engine.Running
	if t.Listed != nil && t.Listed.Asked.Equal(asked) && t.Listed.Idle == idle {
		return
	}
	t.Listed, t.changed = &openRun{stamp: current, Thread: c.Place.Thread, Run: t.Run.ID, Asked: asked, Idle: idle}, true
	c.putRecord(store.Record{Key: c.openRunKey(t.Run), Value: encode(t.Listed), TTL: conversationLifetime})
}

func (c *conversation) unlistRun(t *turn) {
	if t.Listed != nil {
		c.putRecord(store.Record{Key: c.openRunKey(t.Run)})
	}
}

// openRuns returns a person's runs in a place's channel, newest first.
func (b *Bot) openRuns(ctx context.Context, in chat.Place, user chat.UserID) ([]*openRun, error) {
	return list[openRun](ctx, b.store, store.Query{
		Group: conversationAt(in).Group, Index: openIndex(user), Descending: true, Limit: maxOpenRuns,
	})
}

// firstToStop picks the newest run that is working or asking, or else the newest.
func firstToStop(runs []*openRun) *openRun {
	return runs[max(slices.IndexFunc(runs, func(run *openRun) bool { return !run.Idle }), 0)]
}

// threadAwaiting returns the thread that a message at the top level of a direct chat
// is meant for, if any: that of the newest question, or of the run to be stopped.
func (b *Bot) threadAwaiting(ctx context.Context, event chat.Event) (string, error) {
	runs, err := b.openRuns(ctx, event.Place, event.User)
	newest := &openRun{}
	for _, run := range runs {
		if run.Asked.After(newest.Asked) {
			newest = run
		}
	}
	if newest.Run == "" && len(runs) > 0 && isWord(event.Text, "stop") {
		newest = firstToStop(runs)
	}
	return newest.Thread, err
}
