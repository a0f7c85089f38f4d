package weaviate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-openapi/strfmt"
	"github.com/google/uuid"
	"github.com/weaviate/weaviate-go-client/v4/weaviate/filters"
	"github.com/weaviate/weaviate/entities/models"

	"github.com/bobbin/bobbin/bot/collections"
)

// batchSize is how many documents are replaced together, and how many objects a request carries.
const batchSize = 100

// unfinished is a document's version while its passages are changing. If the write is cut
// short, the document is thus still listed, to be put again or deleted.
const unfinished = "\x00unfinished"

// Put implements collections.Index. A search meanwhile may see old and new passages together.
func (x *Index) Put(ctx context.Context, collection string, documents []collections.Indexed) error {
	if len(documents) == 0 {
		return nil
	}
	return x.write(ctx, collection, func(in classes) error {
		if err := x.declare(ctx, in.passages, append(passageProperties(), rangeProperties(documents)...)); err != nil {
			return err
		}
		if err := x.declare(ctx, in.records, recordProperties()); err != nil {
			return err
		}
		for some := range slices.Chunk(lastOfEach(documents), batchSize) {
			if err := x.replace(ctx, in, some); err != nil {
				return err
			}
		}
		return nil
	})
}

// Delete implements collections.Index.
func (x *Index) Delete(ctx context.Context, collection string, ids []string) error {
	return x.write(ctx, collection, func(in classes) error {
		for some := range slices.Chunk(ids, batchSize) {
			if err := x.remove(ctx, in, some); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *Index) write(ctx context.Context, collection string, do func(classes) error) error {
	in, err := x.classesOf(ctx, collection)
	if err != nil {
		return err
	}
	if err := x.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer x.writing.Release(1)
	return do(in)
}

func lastOfEach(documents []collections.Indexed) []collections.Indexed {
	byID := map[string]collections.Indexed{}
	for _, document := range documents {
		byID[document.ID] = document
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b collections.Indexed) int { return strings.Compare(a.ID, b.ID) })
}

func (x *Index) replace(ctx context.Context, in classes, documents []collections.Indexed) error {
	var begun, passages, finished []*models.Object
	var texts []string
	var surplus []*filters.WhereBuilder
	for _, document := range documents {
		objects, err := newPassages(in, document)
		if err != nil {
			return err
		}
		passages = append(passages, objects...)
		for _, content := range document.Passages {
			texts = append(texts, document.Title+"\n\n"+content)
		}
		begun = append(begun, newRecord(in, document.ID, unfinished))
		finished = append(finished, newRecord(in, document.ID, document.Version))
		surplus = append(surplus, join(filters.And,
			ofDocuments(document.ID),
			where(placeProperty, filters.GreaterThanEqual).WithValueInt(int64(len(objects)))))
	}
	if err := x.upsert(ctx, begun); err != nil {
		return err
	}
	for start := 0; start < len(passages); start += batchSize {
		end := min(start+batchSize, len(passages))
		if err := x.upsertEmbedded(ctx, passages[start:end], texts[start:end]); err != nil {
			return err
		}
	}
	if err := x.deleteWhere(ctx, in.passages, join(filters.Or, surplus...)); err != nil {
		return err
	}
	return x.upsert(ctx, finished)
}

func (x *Index) remove(ctx context.Context, in classes, ids []string) error {
	present, err := x.records(ctx, in, x.graphql.Get().WithWhere(ofDocuments(ids...)).WithLimit(len(ids)))
	if err != nil || len(present) == 0 {
		return err
	}
	var begun []*models.Object
	for _, record := range present {
		begun = append(begun, newRecord(in, record.Name, unfinished))
	}
	if err := x.upsert(ctx, begun); err != nil {
		return err
	}
	if err := x.deleteWhere(ctx, in.passages, ofDocuments(ids...)); err != nil {
		return err
	}
	return x.deleteWhere(ctx, in.records, ofDocuments(ids...))
}

func ofDocuments(ids ...string) *filters.WhereBuilder {
	digests := make([]string, len(ids))
	for i, id := range ids {
		digests[i] = digest(id)
	}
	return where(documentProperty, filters.ContainsAny).WithValueText(digests...)
}

// newObject has an id that depends only on its place, so that writing it again replaces it.
func newObject(class, document string, place int, properties map[string]any) *models.Object {
	properties[documentProperty] = digest(document)
	id := uuid.NewSHA1(uuid.Nil, fmt.Appendf(nil, "%s %s %d", class, digest(document), place))
	return &models.Object{Class: class, ID: strfmt.UUID(id.String()), Properties: properties}
}

func newRecord(in classes, id, version string) *models.Object {
	return newObject(in.records, id, 0, map[string]any{nameProperty: strconv.Quote(id), versionProperty: strconv.Quote(version)})
}

func newPassages(in classes, document collections.Indexed) ([]*models.Object, error) {
	metadata, err := json.Marshal(document.Metadata)
	if err != nil {
		return nil, err
	}
	shared := filterable(document.Metadata)
	shared[titleProperty], shared[sourceProperty], shared[metadataProperty] = document.Title, document.Source, string(metadata)
	objects := make([]*models.Object, len(document.Passages))
	for place, content := range document.Passages {
		properties := maps.Clone(shared)
		properties[placeProperty], properties[contentProperty] = place, content
		objects[place] = newObject(in.passages, document.ID, place, properties)
	}
	return objects, nil
}

// upsertEmbedded sends copies of the objects, so that their vectors do not outlive the request.
func (x *Index) upsertEmbedded(ctx context.Context, objects []*models.Object, texts []string) error {
	vectors, err := x.embed(ctx, texts)
	if err != nil {
		return err
	}
	embedded := make([]*models.Object, len(objects))
	for i, object := range objects {
		embedded[i] = new(*object)
		embedded[i].Vector = vectors[i]
	}
	return x.upsert(ctx, embedded)
}

// upsert looks at each object's result, because a batch succeeds even when they fail.
func (x *Index) upsert(ctx context.Context, objects []*models.Object) error {
	results, err := x.batch.ObjectsBatcher().WithObjects(objects...).Do(ctx)
	if err != nil {
		return x.explain(err)
	}
	if len(results) != len(objects) {
		return x.refused(http.StatusOK, fmt.Sprintf("%d results for %d objects", len(results), len(objects)))
	}
	for _, object := range results {
		switch result := object.Result; {
		case result != nil && result.Errors != nil && len(result.Errors.Error) > 0:
			return x.refused(http.StatusOK, result.Errors.Error[0].Message)
		case result != nil && result.Status != nil && *result.Status == "FAILED":
			return x.refused(http.StatusOK, "an object was not stored")
		}
	}
	return nil
}

// deleteWhere repeats itself, because one request deletes only so many.
func (x *Index) deleteWhere(ctx context.Context, class string, filter *filters.WhereBuilder) error {
	for {
		response, err := x.batch.ObjectsBatchDeleter().WithClassName(class).WithWhere(filter).Do(ctx)
		if err != nil {
			return x.explain(err)
		}
		switch results := response.Results; {
		case results == nil || results.Failed > 0 || results.Successful == 0 && results.Matches > 0:
			return x.refused(http.StatusOK, "some objects were not deleted")
		case results.Successful >= results.Matches && results.Matches != results.Limit, results.Matches == 0:
			return nil
		}
	}
}
