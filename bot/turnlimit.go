package bot

import (
	"context"
	"time"

	"github.com/bobbin/bobbin/store"
)

// turnWindow is the period over which Config.TurnLimit counts.
const turnWindow = 10 * time.Minute

// countTurn counts a message against its author's limit in its channel, once however
// often it is asked, and reports whether it is within that.
func (b *Bot) countTurn(ctx context.Context, m *message) (allowed bool, err error) {
	if b.config.TurnLimit == 0 {
		return true, nil
	}
	return b.count(ctx, "turns", m, b.config.TurnLimit)
}

// allowTurn counts a turn. Past the limit, tell is set for one message only.
func (w *worker) allowTurn(m *message) (allowed, tell bool) {
	allowed, err := w.bot.countTurn(w.ctx, m)
	if err == nil && !allowed {
		tell, err = w.bot.count(w.ctx, "refusals", m, 1)
	}
	if err != nil {
		w.giveUp(err)
	}
	return allowed, tell
}

func (b *Bot) count(ctx context.Context, what string, m *message, limit int) (within bool, err error) {
	wait, err := b.store.Claim(ctx, store.Slot{
		Budget: what + "/" + conversationAt(m.Place).Group + "/" + string(m.User), ID: m.ID, Limit: limit, Hold: turnWindow,
	})
	return err == nil && wait == 0, err
}
