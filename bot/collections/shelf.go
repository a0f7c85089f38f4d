package collections

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bobbin/bobbin/store"
)

const (
	shelfGroup = "collections"
	pageSize   = 500
	maxID      = 4096
)

// Ingested is a document that was added to a collection from outside its folder.
type Ingested struct {
	// ID is the path or the address that it came from.
	ID string `json:"id"`
	Document
}

// Check says why a document cannot be ingested, if it cannot.
func (i Ingested) Check() error {
	if i.ID == "" || len(i.ID) > maxID {
		return fmt.Errorf("its id, which is its path or address, must have 1 to %d bytes", maxID)
	}
	return i.Document.Check()
}

// Shelf keeps ingested documents in a store. Each has a record for its content and
// one for its version, and each collection has one for its revision, so that
// finding that nothing has changed takes one small read.
type Shelf struct{ Records store.Records }

func revisionKey(collection string) store.Key {
	return store.Key{Group: shelfGroup, Index: "revisions", Name: collection}
}

func groupOf(collection string) string { return shelfGroup + "/" + collection }

func versionKey(collection, id string) store.Key {
	return store.Key{Group: groupOf(collection), Index: "versions", Name: id}
}

func contentKey(collection, id string) store.Key {
	return store.Key{Group: groupOf(collection), Name: id}
}

// Put adds a document in place of any that has its id. It is safe to repeat.
func (s Shelf) Put(ctx context.Context, collection string, document Ingested) error {
	if err := errors.Join(CheckName(collection), document.Check()); err != nil {
		return err
	}
	content, err := json.Marshal(document.Document)
	if err != nil {
		return err
	}
	// Readers go the other way, so they find all that a revision stands for.
	for _, record := range []store.Record{
		{Key: contentKey(collection, document.ID), Value: content},
		{Key: versionKey(collection, document.ID), Value: []byte(digest(content))},
		{Key: revisionKey(collection), Value: []byte(rand.Text())},
	} {
		if err := s.Records.Put(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

// Revision changes with every Put to a collection, and is empty before the first.
func (s Shelf) Revision(ctx context.Context, collection string) (string, error) {
	revision, err := s.Records.Get(ctx, revisionKey(collection))
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return string(revision), err
}

// Each visits a collection's documents, and stops at the first error.
func (s Shelf) Each(ctx context.Context, collection string, visit func(Ingested) error) error {
	versions, err := s.list(ctx, versionKey(collection, ""))
	if err != nil {
		return err
	}
	for id := range versions {
		document, err := s.get(ctx, collection, id)
		if err != nil {
			return err
		}
		if err := visit(Ingested{id, document}); err != nil {
			return err
		}
	}
	return nil
}

func (s Shelf) get(ctx context.Context, collection, id string) (document Document, err error) {
	content, err := s.Records.Get(ctx, contentKey(collection, id))
	if err == nil {
		err = json.Unmarshal(content, &document)
	}
	return document, err
}

// list returns by name the values of all records in a key's index.
func (s Shelf) list(ctx context.Context, key store.Key) (map[string]string, error) {
	values := map[string]string{}
	query := store.Query{Group: key.Group, Index: key.Index, Limit: pageSize}
	for {
		page, err := s.Records.List(ctx, query)
		for _, record := range page {
			values[record.Key.Name], query.After = string(record.Value), record.Key.Name
		}
		if err != nil || len(page) < pageSize {
			return values, err
		}
	}
}
