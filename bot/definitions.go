package bot

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/workflows"
)

const (
	maxDefinitions = 512
	// repinAfter writes a definition in use again, in case the store was emptied.
	repinAfter = time.Minute
)

// definitions keeps each version of a workflow that a run has started with, so
// that any replica can continue the run whatever its own files say.
type definitions struct {
	records store.Records

	mu        sync.Mutex
	byVersion map[string]cachedDefinition
}

type cachedDefinition struct {
	*workflows.Definition
	// stored is when the store was last known to have it.
	stored time.Time
}

type storedDefinition struct {
	stamp
	Name   string           `json:"name"`
	Text   string           `json:"text"`
	Agents workflows.Agents `json:"agents,omitempty"`
	Files  workflows.Pinned `json:"files,omitempty"`
}

func newDefinitions(records store.Records) *definitions {
	return &definitions{records: records, byVersion: map[string]cachedDefinition{}}
}

// pin makes sure that the store has a definition.
func (d *definitions) pin(ctx context.Context, definition *workflows.Definition) error {
	if cached, ok := d.cached(definition.Version); ok && time.Since(cached.stored) < repinAfter {
		return nil
	}
	err := d.records.Put(ctx, store.Record{
		Key: definitionKey(definition.Version),
		Value: encode(storedDefinition{
			stamp: current, Name: definition.Name, Text: definition.Text, Agents: definition.Agents, Files: definition.Files,
		}),
	})
	if err != nil {
		return fmt.Errorf("storing the workflow %q: %w", definition.Name, err)
	}
	d.remember(definition.Version, definition)
	return nil
}

// pinned returns the definition that a run started with.
func (d *definitions) pinned(ctx context.Context, run *engine.Run) (*workflows.Definition, error) {
	if cached, ok := d.cached(run.Version); ok {
		return cached.Definition, nil
	}
	stored, err := get[storedDefinition](ctx, d.records, definitionKey(run.Version))
	if err != nil {
		return nil, fmt.Errorf("reading the workflow %q: %w", run.Workflow, err)
	}
	library := &workflows.Library{Agents: stored.Agents, Files: stored.Files}
	definition, problems := workflows.Load(stored.Name+".yaml", []byte(stored.Text), nil, library)
	if definition == nil {
		return nil, unservable("this release cannot load the run's workflow: " + problems[0].Summary())
	}
	d.remember(run.Version, definition)
	return definition, nil
}

func (d *definitions) cached(version string) (cachedDefinition, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	cached, ok := d.byVersion[version]
	return cached, ok
}

func (d *definitions) remember(version string, definition *workflows.Definition) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.byVersion) >= maxDefinitions {
		clear(d.byVersion)
	}
	d.byVersion[version] = cachedDefinition{Definition: definition, stored: time.Now()}
}
