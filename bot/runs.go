package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// A run's summary lies in its conversation's group, so the commit that changes the run
// writes it too. The list of all runs merges the groups, which one index names.

const (
	// A summary is in one index while its run is open, and then in the other.
	openIndex   = "open"
	endedIndex  = "ended"
	groupsGroup = "runs"
	groupsIndex = "groups"
	// groupTerm is how far ahead a group's entry allows for more runs.
	groupTerm = 10 * time.Minute
	// pageSize is how many records are read at once, and maxScanned how many of one group
	// are looked through for one page of runs.
	pageSize   = 200
	maxScanned = 20_000
)

// Summary is a run in a list. Its usage is as of its latest change of status.
type Summary struct {
	stamp
	ID       string      `json:"id"`
	Workflow string      `json:"workflow"`
	Source   string      `json:"source"`
	User     engine.User `json:"user"`
	listing
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	// Usage has the steps that called a model, by the names of their boxes.
	Usage map[string]engine.Usage `json:"usage,omitempty"`
}

// listing is the part of a summary that changes while its run is open.
type listing struct {
	Status engine.Status `json:"status"`
	// Asked is when its waiting question was asked, in Unix milliseconds.
	Asked int64 `json:"asked,omitempty"`
}

// active reports whether the run is working or asking.
func (s Summary) active() bool { return s.Status == engine.Running || s.Asked != 0 }

// Summarise returns a run's summary.
func Summarise(run *engine.Run) Summary {
	s := Summary{
		stamp: current, ID: run.ID, Workflow: run.Workflow, Source: cmp.Or(run.Request.Source, run.Request.User.Platform),
		User: run.Request.User, listing: listing{Status: run.Status}, StartedAt: run.StartedAt, EndedAt: run.EndedAt,
	}
	for name, step := range run.Steps {
		if step.Usage != (engine.Usage{}) {
			box := engine.BoxName(name)
			usage := s.Usage[box]
			usage.Add(step.Usage)
			set(&s.Usage, box, usage)
		}
	}
	return s
}

// position orders runs by their starts.
func position(run string) string { return serialOf(run) + "/" + PlaceOf(run).Thread }

// summarise brings a run's summary up to date with the next commit.
func (c *conversation) summarise(t *turn) {
	now := listing{Status: t.Run.Status}
	if question := t.Run.FindWait(isQuestion); question != nil {
		now.Asked = t.Pauses[question.ID].Opened.UnixMilli()
	}
	if now == t.Listed {
		return
	}
	summary := Summarise(t.Run)
	summary.listing = now
	record := summaryRecord(c.id, summary)
	if c.putRecord(record); now.Status.Ended() && t.Listed != (listing{}) {
		record.Key.Index = openIndex
		c.putRecord(store.Record{Key: record.Key})
	}
	t.Listed, t.changed = now, true
}

func summaryRecord(id store.Conversation, s Summary) store.Record {
	record := store.Record{Key: store.Key{Group: id.Group, Index: openIndex, Name: position(s.ID)}, Value: encode(s), TTL: conversationLifetime}
	if s.Status.Ended() {
		record.Key.Index, record.TTL = endedIndex, runLifetime
	}
	return record
}

// group is an entry in the index of the groups that have runs. None has started after Until.
type group struct {
	stamp
	Name  string    `json:"name"`
	Until time.Time `json:"until"`
}

// groups remembers which entries this replica has written lately.
type groups struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// enlist makes sure that a group's entry allows for a run that starts now.
func (b *Bot) enlist(ctx context.Context, name string) error {
	const maxRemembered = 10_000
	now := b.now()
	b.groups.mu.Lock()
	until := b.groups.until[name]
	b.groups.mu.Unlock()
	if now.Before(until) {
		return nil
	}
	entry := group{stamp: current, Name: name, Until: now.Add(groupTerm + time.Minute)}
	key := store.Key{Group: groupsGroup, Index: groupsIndex, Name: name}
	if err := b.store.Put(ctx, store.Record{Key: key, Value: encode(entry), TTL: conversationLifetime + runLifetime}); err != nil {
		return err
	}
	b.groups.mu.Lock()
	defer b.groups.mu.Unlock()
	if len(b.groups.until) >= maxRemembered {
		clear(b.groups.until)
	}
	set(&b.groups.until, name, now.Add(groupTerm))
	return nil
}

// RunQuery selects a page of runs.
type RunQuery struct {
	// Matches may be nil, which takes every run.
	Matches func(Summary) bool
	// Before is the id of the last run on the previous page, if there was one.
	Before string
	// Limit must be positive. A shorter page is the last.
	Limit int
}

// RunFilter narrows a list of runs by its fields that are set.
type RunFilter struct {
	Workflow string
	Status   engine.Status
}

// Check refuses a status that no run can have.
func (f RunFilter) Check() error {
	if !slices.Contains([]engine.Status{"", engine.Running, engine.Waiting, engine.Succeeded, engine.Failed, engine.Cancelled}, f.Status) {
		return fmt.Errorf("unknown status %.40q; use running, waiting, succeeded, failed or cancelled", f.Status)
	}
	return nil
}

// Matches is for a RunQuery.
func (f RunFilter) Matches(run Summary) bool {
	return (f.Workflow == "" || strings.EqualFold(f.Workflow, run.Workflow)) && (f.Status == "" || f.Status == run.Status)
}

// Runs lists runs, newest first.
func (b *Bot) Runs(ctx context.Context, query RunQuery) ([]Summary, error) {
	all, err := b.allGroups(ctx)
	var page []Summary
	for _, g := range all {
		if err != nil || len(page) == query.Limit && g.Until.Before(page[len(page)-1].StartedAt) {
			break
		}
		// In this order, a run that ends meanwhile is found twice and not never.
		open, openErr := b.runsIn(ctx, g.Name, openIndex, query)
		ended, endedErr := b.runsIn(ctx, g.Name, endedIndex, query)
		page, err = slices.Concat(page, open, ended), cmp.Or(openErr, endedErr)
		slices.SortStableFunc(page, func(a, b Summary) int { return cmp.Compare(position(b.ID), position(a.ID)) })
		page = slices.CompactFunc(page, func(a, b Summary) bool { return a.ID == b.ID })
		page = page[:min(len(page), query.Limit)]
	}
	return page, err
}

// allGroups returns the groups that have runs, the latest first.
func (b *Bot) allGroups(ctx context.Context) (all []*group, _ error) {
	for query := (store.Query{Group: groupsGroup, Index: groupsIndex, Limit: pageSize}); ; query.After = all[len(all)-1].Name {
		page, err := list[group](ctx, b.store, query)
		if all = append(all, page...); len(page) < pageSize {
			slices.SortFunc(all, func(a, b *group) int { return b.Until.Compare(a.Until) })
			return all, err
		}
	}
}

func (b *Bot) runsIn(ctx context.Context, group, index string, query RunQuery) (found []Summary, _ error) {
	next := store.Query{Group: group, Index: index, Descending: true, Limit: pageSize}
	if query.Before != "" {
		next.After = position(query.Before)
	}
	for scanned := 0; len(found) < query.Limit && scanned < max(maxScanned, query.Limit); scanned += pageSize {
		page, err := list[Summary](ctx, b.store, next)
		for _, summary := range page {
			if next.After = position(summary.ID); query.Matches == nil || query.Matches(*summary) {
				found = append(found, *summary)
			}
		}
		if len(page) < pageSize {
			return found, err
		}
	}
	return found, nil
}
