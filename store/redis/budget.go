package redis

import (
	"context"
	"time"

	"github.com/bobbin/bobbin/store"
)

// Claim implements store.Budget, by the clock of the Redis server.
func (s *Store) Claim(ctx context.Context, slot store.Slot) (time.Duration, error) {
	shard := s.shardOf(slot.Budget)
	wait, err := shard.lane.one(ctx, claimScript.call(
		[]string{shard.budget(slot.Budget)}, slot.ID, slot.Limit, millis(max(0, slot.Hold)))).Int64()
	return time.Duration(wait) * time.Millisecond, err
}
