package bleve

import (
	"strconv"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/keyword"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/mapping"
)

// layout must change whenever a field, a term's encoding or the analysis does.
const layout = "1"

var layoutKey = []byte("layout")

// Each passage is one entry in bleve, with these fields.
const (
	// textField is the title and the content, stemmed.
	textField = "text"
	// facetsField has the terms that filters look for, and firstFacet.
	facetsField = "facets"

	titleField    = "title"
	sourceField   = "source"
	contentField  = "content"
	metadataField = "metadata"
	// recordField is on a document's first passage only.
	recordField = "record"
)

// firstFacet marks a document's first passage.
const firstFacet = "first"

// record is what a collection remembers of a document. Its texts are bytes so that
// JSON keeps them exactly.
type record struct {
	ID, Version     []byte
	Passages, Words int
}

func passageID(document string, position int) string {
	return strconv.Quote(document) + strconv.Itoa(position)
}

func newMapping() mapping.IndexMapping {
	passage := bleve.NewDocumentStaticMapping()
	passage.AddFieldMappingsAt(textField, &mapping.FieldMapping{Type: "text", Analyzer: en.AnalyzerName, Index: true})
	passage.AddFieldMappingsAt(facetsField, &mapping.FieldMapping{Type: "text", Analyzer: keyword.Name, Index: true, SkipFreqNorm: true})
	for _, name := range []string{titleField, sourceField, contentField, metadataField, recordField} {
		passage.AddFieldMappingsAt(name, &mapping.FieldMapping{Type: "text", Analyzer: keyword.Name, Store: true})
	}
	passage.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())
	m := bleve.NewIndexMapping()
	m.DefaultMapping = passage
	m.ScoringModel = "bm25"
	return m
}
