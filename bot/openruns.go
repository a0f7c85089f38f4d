package bot

import (
	"context"
	"slices"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/typed"
)

// maxOpenRuns is how many of a person's newest runs in a channel are looked through.
const maxOpenRuns = 50

// openRuns returns what a person has under way in a place's channel, newest first. That
// lets words from outside a thread find their run.
func (b *Bot) openRuns(ctx context.Context, in chat.Place, user chat.UserID) ([]listedRun, error) {
	return b.runsIn(ctx, conversationAt(in).Group, openIndex, RunQuery{
		Limit: maxOpenRuns, Matches: func(run Summary) bool { return run.User.ID == string(user) },
	})
}

// firstToStop picks the newest run that is working or asking, or else the newest.
func firstToStop(runs []listedRun) listedRun {
	return runs[max(slices.IndexFunc(runs, listedRun.active), 0)]
}

// threadAwaiting returns the thread that a message at the top level of a direct chat
// is meant for, if any: that of the newest question, or of the run to be stopped.
func (b *Bot) threadAwaiting(ctx context.Context, event chat.Event) (string, error) {
	runs, err := b.openRuns(ctx, event.Place, event.User)
	var newest listedRun
	for _, run := range runs {
		if run.Asked > newest.Asked {
			newest = run
		}
	}
	if newest.ID == "" && len(runs) > 0 && typed.Is(event.Text, "stop") {
		newest = firstToStop(runs)
	}
	return PlaceOf(newest.ID).Thread, err
}
