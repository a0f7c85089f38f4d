package weaviate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/weaviate/weaviate/entities/models"
)

// classPrefix ends in a number that must change whenever a property or an encoding does.
const classPrefix = "Bobbin1"

// classes hold one collection: an object for each passage, and a record for each document.
type classes struct{ passages, records string }

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// nameClasses shows the collection's name as far as a class can. The digest keeps it distinct.
func nameClasses(collection string, dimensions int64) classes {
	name := fmt.Sprintf("%s_%.40s_%s_%d", classPrefix, notInName.ReplaceAllString(collection, "_"), digest(collection), dimensions)
	return classes{passages: name + "_passages", records: name + "_records"}
}

// digest stands for any text in a filter, where Weaviate would trim it and the client misquote it.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// The properties of the two classes. Passages have more, for filters with bounds.
const (
	// documentProperty is the digest of a document's id, in both classes.
	documentProperty = "document"
	// nameProperty and versionProperty are a record's id and version, in Go's quotes.
	nameProperty    = "name"
	versionProperty = "version"

	// placeProperty is the passage's place among the document's, from zero.
	placeProperty    = "place"
	titleProperty    = "title"
	contentProperty  = "content"
	sourceProperty   = "source"
	metadataProperty = "metadata"
	// labelsProperty has a digest for each key and value of the metadata.
	labelsProperty = "labels"
)

func recordProperties() []*models.Property {
	return []*models.Property{exact(documentProperty, "text"), unindexed(nameProperty), unindexed(versionProperty)}
}

func passageProperties() []*models.Property {
	return []*models.Property{
		exact(documentProperty, "text"),
		exact(labelsProperty, "text[]"),
		{Name: placeProperty, DataType: []string{"int"}},
		{Name: titleProperty, DataType: []string{"text"}, Tokenization: "word"},
		{Name: contentProperty, DataType: []string{"text"}, Tokenization: "word"},
		unindexed(sourceProperty),
		unindexed(metadataProperty),
	}
}

func exact(name, dataType string) *models.Property {
	return &models.Property{Name: name, DataType: []string{dataType}, Tokenization: "field"}
}

func unindexed(name string) *models.Property {
	property := exact(name, "text")
	property.IndexFilterable, property.IndexSearchable = new(false), new(false)
	return property
}

// declare makes sure of a class and its properties, which a write would otherwise create
// with guessed types. Another replica may be doing the same.
func (x *Index) declare(ctx context.Context, name string, properties []*models.Property) error {
	class, err := x.schema.ClassGetter().WithClassName(name).Do(ctx)
	if err = x.explain(err); says(err, http.StatusNotFound, "") {
		class = &models.Class{Class: name, Vectorizer: "none", Properties: properties}
		err = x.explain(x.schema.ClassCreator().WithClass(class).Do(ctx))
		if says(err, http.StatusUnprocessableEntity, "already exists") {
			class, err = &models.Class{}, nil
		}
	}
	if err != nil {
		return err
	}
	for _, property := range properties {
		if slices.ContainsFunc(class.Properties, func(p *models.Property) bool { return p.Name == property.Name }) {
			continue
		}
		err := x.explain(x.schema.PropertyCreator().WithClassName(name).WithProperty(property).Do(ctx))
		if err != nil && !says(err, http.StatusUnprocessableEntity, "already in use") {
			return err
		}
	}
	return nil
}
