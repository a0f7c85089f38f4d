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

// List reads and decodes a page of an index. It leaves out what is unreadable, so that
// one bad record hides no other. A shorter page is still the last.
func List[T Value](ctx context.Context, records store.Records, query store.Query) (values []*T, _ error) {
	for query.Limit > 0 {
		page, err := records.List(ctx, query)
		if err != nil {
			return nil, err
		}
		last := len(page) < query.Limit
		for _, record := range page {
			query.After = record.Key.Name
			if value, err := Decode[T](record.Value); err == nil {
				values, query.Limit = append(values, value), query.Limit-1
			} else if !errors.Is(err, ErrUnreadable) {
				return nil, err
			}
		}
		if last {
			break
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
