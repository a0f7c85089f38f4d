package bolt

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bobbin/bobbin/store"
)

// budgets keeps slots in memory: they last seconds, and are not worth a write to disk.
type budgets struct {
	mu     sync.Mutex
	byName map[string]*budget
	// pruneAt is the number of budgets at which the empty ones are next forgotten.
	pruneAt int
}

type budget struct {
	// taken is ordered by the moment that each slot frees itself.
	taken []takenSlot
	frees map[string]moment
}

type takenSlot struct {
	frees moment
	id    string
}

// Claim implements store.Budget.
func (s *Store) Claim(ctx context.Context, slot store.Slot) (time.Duration, error) {
	if err := s.usable(ctx); err != nil {
		return 0, err
	}
	s.budgets.mu.Lock()
	defer s.budgets.mu.Unlock()
	now := momentOf(time.Now())
	return s.budgets.named(slot.Budget, now).claim(slot, now), nil
}

func (all *budgets) named(name string, now moment) *budget {
	if all.byName[name] == nil {
		if len(all.byName) >= all.pruneAt {
			maps.DeleteFunc(all.byName, func(_ string, b *budget) bool {
				b.expire(now)
				return len(b.taken) == 0
			})
			all.pruneAt = 2 * len(all.byName)
		}
		all.byName[name] = &budget{frees: map[string]moment{}}
	}
	return all.byName[name]
}

func (b *budget) claim(slot store.Slot, now moment) time.Duration {
	b.expire(now)
	if frees, held := b.frees[slot.ID]; held {
		i := b.position(takenSlot{frees, slot.ID})
		b.taken = slices.Delete(b.taken, i, i+1)
		delete(b.frees, slot.ID)
	} else if slot.Hold > 0 && len(b.taken) >= slot.Limit {
		if len(b.taken) == 0 {
			return slot.Hold
		}
		return time.Duration(b.taken[0].frees - now)
	}
	if slot.Hold > 0 {
		taken := takenSlot{now.add(slot.Hold), slot.ID}
		b.taken = slices.Insert(b.taken, b.position(taken), taken)
		b.frees[slot.ID] = taken.frees
	}
	return 0
}

func (b *budget) expire(now moment) {
	for len(b.taken) > 0 && b.taken[0].frees <= now {
		delete(b.frees, b.taken[0].id)
		b.taken = b.taken[1:]
	}
}

func (b *budget) position(slot takenSlot) int {
	i, _ := slices.BinarySearchFunc(b.taken, slot, func(x, y takenSlot) int {
		return cmp.Or(cmp.Compare(x.frees, y.frees), strings.Compare(x.id, y.id))
	})
	return i
}
