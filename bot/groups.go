package bot

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/bobbin/bobbin/bot/internal/stored"
	"github.com/bobbin/bobbin/store"
)

const (
	groupsGroup = "runs"
	groupsIndex = "groups"
	// groupTerm is how far ahead a group's entry allows for more runs.
	groupTerm = 10 * time.Minute
	// maxEnlisted is how many of its own entries a replica remembers.
	maxEnlisted = 10_000
)

// group is an entry in the index of the groups that have runs. None has started after Until.
type group struct {
	stored.Stamp
	Name  string    `json:"name"`
	Until time.Time `json:"until"`
}

// groups is the index of the groups that have runs, which the list of all runs merges.
type groups struct {
	records store.Records

	mu sync.Mutex
	// until has the entries that this replica has written lately.
	until map[string]time.Time
}

// enlist makes sure that a group's entry allows for a run that starts now.
func (g *groups) enlist(ctx context.Context, name string, now time.Time) error {
	g.mu.Lock()
	until := g.until[name]
	g.mu.Unlock()
	if now.Before(until) {
		return nil
	}
	entry := group{Stamp: stored.Current, Name: name, Until: now.Add(groupTerm + time.Minute)}
	key := store.Key{Group: groupsGroup, Index: groupsIndex, Name: name}
	if err := g.records.Put(ctx, store.Record{Key: key, Value: stored.Encode(entry), TTL: openLifetime + runLifetime}); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.until) >= maxEnlisted {
		clear(g.until)
	}
	set(&g.until, name, now.Add(groupTerm))
	return nil
}

// all returns the groups that have runs, the latest first.
func (g *groups) all(ctx context.Context) (all []*group, _ error) {
	for query := (store.Query{Group: groupsGroup, Index: groupsIndex, Limit: pageSize}); ; query.After = all[len(all)-1].Name {
		page, err := stored.List[group](ctx, g.records, query)
		if all = append(all, page...); len(page) < pageSize {
			slices.SortFunc(all, func(a, b *group) int { return b.Until.Compare(a.Until) })
			return all, err
		}
	}
}
