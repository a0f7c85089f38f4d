package bot

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bobbin/bobbin/store"
)

const (
	renewEvery = store.LeaseTerm / 4
	// leaseMargin is how much of the lease must be left for a message to be sent.
	leaseMargin = store.LeaseTerm / 4
)

// keeper renews a lease in the background, and knows whether it is still good.
type keeper struct {
	store.Lease

	mu      sync.Mutex
	renewed time.Time
	timer   *time.Timer
}

// keep starts renewing until ctx ends, and calls lose if that becomes impossible.
func keep(ctx context.Context, lease store.Lease, lose context.CancelCauseFunc) *keeper {
	k := &keeper{Lease: lease, renewed: time.Now()}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.timer = time.AfterFunc(renewEvery, func() {
		err := k.renew(ctx)
		k.mu.Lock()
		defer k.mu.Unlock()
		if errors.Is(err, store.ErrLeaseLost) || time.Since(k.renewed) > store.LeaseTerm {
			lose(store.ErrLeaseLost)
		} else if ctx.Err() == nil {
			k.timer.Reset(renewEvery)
		}
	})
	return k
}

func (k *keeper) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, renewEvery)
	defer cancel()
	began := time.Now()
	if err := k.Renew(ctx); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.renewed = began
	return nil
}

// check returns nil if no other worker can have the conversation for a moment yet.
func (k *keeper) check(ctx context.Context) error {
	k.mu.Lock()
	fresh := time.Since(k.renewed) < store.LeaseTerm-leaseMargin
	k.mu.Unlock()
	if fresh {
		return nil
	}
	return k.renew(ctx)
}

// stop must follow the end of the keeper's context.
func (k *keeper) stop() {
	k.mu.Lock()
	k.timer.Stop()
	k.mu.Unlock()
	k.Drop()
}
