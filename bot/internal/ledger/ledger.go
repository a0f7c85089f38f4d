// Package ledger keeps what the runs of many conversations share: lasting variables,
// what has been seen of feeds, and the locks of projects. Each is a record that changes
// by compare-and-swap, and every change is safe to repeat.
package ledger

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Runs says how runs stand. Both methods give store.ErrNotFound for no such run.
type Runs interface {
	// Open returns a run that has not ended, with its waits but perhaps not its steps.
	Open(ctx context.Context, run string) (*engine.Run, error)
	Status(ctx context.Context, run string) (engine.Status, error)
}

// keepIf returns the items that pass a test which may fail.
func keepIf[T any](items []T, passes func(T) (bool, error)) ([]T, error) {
	var kept []T
	for _, item := range items {
		if ok, err := passes(item); err != nil {
			return nil, err
		} else if ok {
			kept = append(kept, item)
		}
	}
	return kept, nil
}
