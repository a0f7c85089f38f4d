package bot

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/store"
)

// revise changes a record that many runs share, without losing a change that is made at
// the same time. The change may be called several times, and gets the zero value where
// there is no record. It reports whether there is anything to write.
func revise[T stamped](
	ctx context.Context, records store.Records, key store.Key, lifetime time.Duration, change func(*T) (bool, error),
) error {
	for {
		value := new(T)
		old, err := records.Get(ctx, key)
		if err == nil {
			value, err = decode[T](old)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if changed, err := change(value); !changed || err != nil {
			return err
		}
		if swapped, err := records.Swap(ctx, old, store.Record{Key: key, Value: encode(value), TTL: lifetime}); swapped || err != nil {
			return err
		}
	}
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
