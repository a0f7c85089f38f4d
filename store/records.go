package store

import (
	"context"
	"time"
)

// Records holds values outside any conversation's state.
type Records interface {
	// Get returns a record's value, or ErrNotFound.
	Get(ctx context.Context, key Key) ([]byte, error)
	// Put creates or replaces a record, along with its lifetime. A nil Value is
	// stored as an empty one, here and in Swap.
	Put(ctx context.Context, record Record) error
	// Swap puts the record only if its present value is old, where nil stands for
	// no record, and reports whether it did.
	Swap(ctx context.Context, old []byte, record Record) (bool, error)
	// Delete removes a record if it exists.
	Delete(ctx context.Context, key Key) error
	// List returns live records of one index in the byte order of their names.
	// Their TTL is not filled in.
	List(ctx context.Context, query Query) ([]Record, error)
}

// Key names a record. All three parts may hold any text.
type Key struct {
	Group string
	// Index is the listing that the record appears in. Empty means none.
	Index string
	Name  string
}

// Record is a value under a key.
type Record struct {
	Key   Key
	Value []byte
	// TTL is the record's lifetime. Zero keeps it for ever.
	TTL time.Duration
}

// Query selects a page of an index.
type Query struct {
	Group string
	Index string
	// After is the last name of the previous page, or empty for the first page.
	// An index that is read in pages should therefore hold no empty name.
	After      string
	Descending bool
	// Limit is the page's size and must be positive. A shorter page is the last.
	Limit int
}
