package bot

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/bobbin/bobbin/store"
)

// format is the version of everything that the bot stores.
const format = 1

// stamp opens every value that is stored on its own.
type stamp struct {
	Format int `json:"format"`
}

var current = stamp{Format: format}

type stamped interface{ version() int }

func (s stamp) version() int { return s.Format }

// encode cannot fail: every stored type is plain data.
func encode[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// decode refuses what a later release has stored, so that it stays untouched.
func decode[T stamped](data []byte) (*T, error) {
	var v T
	err := json.Unmarshal(data, &v)
	if v.version() > format {
		return nil, unservable(fmt.Sprintf("stored in format %d, but this release reads only up to %d", v.version(), format))
	}
	if err != nil {
		return nil, unreadable(err)
	}
	return &v, nil
}

// get reads and decodes a record.
func get[T stamped](ctx context.Context, records store.Records, key store.Key) (*T, error) {
	data, err := records.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return decode[T](data)
}

// list reads and decodes a page of an index.
func list[T stamped](ctx context.Context, records store.Records, query store.Query) ([]*T, error) {
	page, err := records.List(ctx, query)
	if err != nil {
		return nil, err
	}
	values := make([]*T, len(page))
	for i, record := range page {
		if values[i], err = decode[T](record.Value); err != nil {
			return nil, err
		}
	}
	return values, nil
}
