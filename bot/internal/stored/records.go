package stored

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/store"
)

// Get reads and decodes a record.
func Get[T Value](ctx context.Context, records store.Records, key store.Key) (*T, error) {
	data, err := records.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return Decode[T](data)
}

// List reads and decodes a page of an index.
func List[T Value](ctx context.Context, records store.Records, query store.Query) ([]*T, error) {
	page, err := records.List(ctx, query)
	if err != nil {
		return nil, err
	}
	values := make([]*T, len(page))
	for i, record := range page {
		if values[i], err = Decode[T](record.Value); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Revise changes a record that many runs share, without losing a change that is made at
// the same time. The change may be called several times, and gets the zero value where
// there is no record. It reports whether there is anything to write.
func Revise[T Value](
	ctx context.Context, records store.Records, key store.Key, lifetime time.Duration, change func(*T) (bool, error),
) error {
	for {
		value := new(T)
		old, err := records.Get(ctx, key)
		if err == nil {
			value, err = Decode[T](old)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if changed, err := change(value); !changed || err != nil {
			return err
		}
		if swapped, err := records.Swap(ctx, old, store.Record{Key: key, Value: Encode(value), TTL: lifetime}); swapped || err != nil {
			return err
		}
	}
}
