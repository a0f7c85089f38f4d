package collections

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/bobbin/bobbin/store"
)

const (
	claimRenewal = time.Minute
	claimTerm    = 3 * claimRenewal
)

// claim is a replica's record of the files that it has in a collection. Replicas that
// share an index have different homes while a change rolls out, and each leaves alone
// what another still claims.
type claim struct {
	holder  string
	renewed time.Time
	// settled are the versions of this replica's files at its last good update.
	settled map[string]string
}

func (c claim) due() bool { return time.Since(c.renewed) >= claimRenewal }

// share claims the wanted files, and then adds to them what must stay as it is: a
// file that only others have, and another's version of one that has not changed here.
func (c *collection) share(ctx context.Context, wanted map[string]string) error {
	if c.claim.holder == "" {
		c.claim.holder = rand.Text()
	}
	own, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	key := claimKey(c.name, c.claim.holder)
	if err := c.Shelf.Records.Put(ctx, store.Record{Key: key, Value: own, TTL: claimTerm}); err != nil {
		return err
	}
	if c.claim.due() {
		c.claim.renewed = time.Now()
	}
	others, err := c.Shelf.list(ctx, key)
	if err != nil {
		return err
	}
	delete(others, c.claim.holder)
	for _, other := range others {
		var claimed map[string]string
		if err := json.Unmarshal([]byte(other), &claimed); err != nil {
			return err
		}
		for id, version := range claimed {
			indexed, held := c.indexed[id]
			mine, here := wanted[id]
			if held && (!here || version == indexed && mine == c.claim.settled[id]) {
				wanted[id] = indexed
			}
		}
	}
	return nil
}

// release gives up the claim of a replica that is stopping. One that stays lapses.
func (c *collection) release(ctx context.Context) {
	c.turn <- struct{}{}
	defer c.yield()
	if c.claim.holder != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.Shelf.Records.Delete(ctx, claimKey(c.name, c.claim.holder))
	}
}

// Claimed reports whether a replica keeps a collection up to date in a shared index.
// One that has crashed counts until its claim lapses.
func (s Shelf) Claimed(ctx context.Context, collection string) (bool, error) {
	key := claimKey(collection, "")
	claims, err := s.Records.List(ctx, store.Query{Group: key.Group, Index: key.Index, Limit: 1})
	return len(claims) > 0, err
}

func claimKey(collection, holder string) store.Key {
	return store.Key{Group: groupOf(collection), Index: "claims", Name: holder}
}
