package bot

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bobbin/bobbin/store"
)

// keeper renews a lease in the background, and knows whether it is still good.
type keeper struct {
	store.Lease

	mu      sync.Mutex
	renewed time.Time
	timer   *time.Timer
}

// beat is how often the lease is renewed, and how much of it must be left for a message
// to be sent.
func (k *keeper) beat() time.Duration { return k.Term() / 4 }

// keep starts renewing until ctx ends, and calls lose if that becomes impossible.
func keep(ctx context.Context, lease store.Lease, lose context.CancelCauseFunc) *keeper {
	k := &keeper{Lease: lease, renewed: time.Now()}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.timer = time.AfterFunc(k.beat(), func() {
		err := k.renew(ctx)
		k.mu.Lock()
		defer k.mu.Unlock()
		if errors.Is(err, store.ErrLeaseLost) || time.Since(k.renewed) > k.Term() {
			lose(store.ErrLeaseLost)
		} else if ctx.Err() == nil {
			k.timer.Reset(k.beat())
		}
	})
	return k
}

func (k *keeper) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, k.beat())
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
	fresh := time.Since(k.renewed) < k.Term()-k.beat()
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
