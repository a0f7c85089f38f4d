package bot

import (
	"context"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
)

// rank is the share of a rate, in percent, that a kind of call may fill. What one
// kind leaves is there for those above it.
type rank int

const (
	frameCall  rank = 60
	redrawCall rank = 80
	// lastCall is a stream's last edit, or the removal of a progress line.
	lastCall rank = 96
)

const (
	// reservationTime outlasts the longest model call.
	reservationTime = 15 * time.Minute
	// maxBudgetWait makes a caller look again, since a reservation may end early.
	maxBudgetWait = 15 * time.Second
)

// spend counts one call against a rate that all replicas share, or gives a
// *chat.BusyError. A holder with a reservation is never refused.
func (b *Bot) spend(ctx context.Context, rate chat.Rate, holder string, r rank) error {
	// The platform counts the call a little later than we do.
	return b.claim(ctx, rate, holder, r, rate.Per+rate.Per/20)
}

// reserve sets a last call aside for a holder, and reports whether it could.
func (b *Bot) reserve(ctx context.Context, rate chat.Rate, holder string) bool {
	return b.claim(ctx, rate, holder, lastCall, reservationTime) == nil
}

// unreserve gives back a call that will not be made. If it fails, time does it.
func (b *Bot) unreserve(ctx context.Context, rate chat.Rate, holder string) {
	_ = b.claim(ctx, rate, holder, lastCall, 0)
}

func (b *Bot) claim(ctx context.Context, rate chat.Rate, holder string, r rank, hold time.Duration) error {
	if rate.Calls == 0 {
		return nil
	}
	wait, err := b.store.Claim(ctx, store.Slot{Budget: rate.Name, ID: holder, Limit: max(rate.Calls*int(r)/100, 1), Hold: hold})
	if err == nil && wait > 0 {
		return &chat.BusyError{RetryAfter: min(wait, maxBudgetWait)}
	}
	return err
}

// turnWindow is the period over which Config.TurnLimit counts.
const turnWindow = 10 * time.Minute

// allowTurn counts a message against its author's limit, once however often it is
// asked. Past the limit, tell is set for one message only.
func (w *worker) allowTurn(m *message) (allowed, tell bool) {
	claim := func(budget string, limit int) bool {
		wait, err := w.bot.store.Claim(w.ctx, store.Slot{
			Budget: budget + "/" + w.id.Group + "/" + string(m.User), ID: m.ID, Limit: limit, Hold: turnWindow,
		})
		if err != nil {
			w.giveUp(err)
		}
		return wait == 0
	}
	allowed = w.bot.config.TurnLimit == 0 || claim("turns", w.bot.config.TurnLimit)
	return allowed, !allowed && claim("refusals", 1)
}
