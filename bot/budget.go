package bot

import (
	"context"
	"crypto/rand"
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
	postCall rank = 100
)

// of is how many of a rate's slots the rank may fill. A frame has one more than its
// share, since its own stream's reservation is among them.
func (r rank) of(rate chat.Rate) int {
	share := max(rate.Calls*int(r)/100, 1)
	if r == frameCall {
		return min(share+1, lastCall.of(rate))
	}
	return share
}

const (
	// reservationTime outlasts the longest model call.
	reservationTime = 15 * time.Minute
	// maxBudgetWait makes a caller look again, since a reservation may end early.
	maxBudgetWait = 15 * time.Second
)

// spend counts one call against a rate that all replicas share, or gives a
// *chat.BusyError. A holder with a reservation is refused only during a pause.
func (b *Bot) spend(ctx context.Context, rate chat.Rate, holder string, r rank) error {
	// The platform counts the call a little later than we do.
	return b.claim(ctx, rate, holder, r, rate.Per+rate.Per/20)
}

// awaitTurn lets a post go, or gives a *chat.BusyError. Posts are counted only
// while their rate is crowded, so a quiet channel costs no call to the store.
func (b *Bot) awaitTurn(ctx context.Context, rate chat.Rate) error {
	if !b.strain.crowded(rate) {
		return nil
	}
	err := b.spend(ctx, rate, rand.Text(), postCall)
	b.strain.queued(rate, err)
	return err
}

// frameGap is how long a stream waits after so many frames. Frames slow down, so
// that a long reply leaves the budget to others, and where the budget is too small
// for a burst they are spread evenly over it.
func frameGap(limits chat.Limits, frames int) time.Duration {
	const burst, slowest = 10, 4
	gap := limits.FrameGap * time.Duration(min(1+frames/burst, slowest))
	if room := frameCall.of(limits.Edits) - 1; room > 0 && room < burst {
		return max(gap, (limits.Edits.Per+limits.Edits.Per/10)/time.Duration(room))
	}
	return gap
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
	if pause := b.strain.pause(rate); pause > 0 && hold > 0 {
		return &chat.BusyError{RetryAfter: pause}
	}
	wait, err := b.store.Claim(ctx, store.Slot{Budget: rate.Name, ID: holder, Limit: r.of(rate), Hold: hold})
	if err == nil && wait > 0 {
		return &chat.BusyError{RetryAfter: min(wait, maxBudgetWait)}
	}
	return err
}
