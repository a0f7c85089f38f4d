package bot

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bobbin/bobbin/store"
)

// heldLease renews a lease in the background, and knows whether it is still good.
type heldLease struct {
	store.Lease

	mu      sync.Mutex
	renewed time.Time
	timer   *time.Timer
}

// beat is how often the lease is renewed, and how much of it must be left for a message
// to be sent.
func (h *heldLease) beat() time.Duration { return h.Term() / 4 }

// keepRenewing starts renewing until ctx ends, and calls lose if that becomes impossible.
func keepRenewing(ctx context.Context, lease store.Lease, lose context.CancelCauseFunc) *heldLease {
	h := &heldLease{Lease: lease, renewed: time.Now()}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(h.beat(), func() {
		err := h.renew(ctx)
		h.mu.Lock()
		defer h.mu.Unlock()
		if errors.Is(err, store.ErrLeaseLost) || time.Since(h.renewed) > h.Term() {
			lose(store.ErrLeaseLost)
		} else if ctx.Err() == nil {
			h.timer.Reset(h.beat())
		}
	})
	return h
}

func (h *heldLease) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, h.beat())
	defer cancel()
	began := time.Now()
	if err := h.Renew(ctx); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.renewed = began
	return nil
}

// check returns nil if no other worker can have the conversation for a moment yet.
func (h *heldLease) check(ctx context.Context) error {
	h.mu.Lock()
	fresh := time.Since(h.renewed) < h.Term()-h.beat()
	h.mu.Unlock()
	if fresh {
		return nil
	}
	return h.renew(ctx)
}

// stop must follow the end of the context that keepRenewing got.
func (h *heldLease) stop() {
	h.mu.Lock()
	h.timer.Stop()
	h.mu.Unlock()
	h.Drop()
}
