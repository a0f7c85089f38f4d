package bleve

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/bobbin/bobbin/engine"
)

// A facet is a term made of a metadata key, one of these kinds, and a value in hex.
// Facets of one key and kind sort as their values do, so a filter's bounds are one range
// of terms, which a single item of a list must fall in.
const (
	textKind   = ":t"
	numberKind = ":n"
	// printedKind is a number or a boolean as a template prints it.
	printedKind = ":p"
)

func facet(key, kind, value string) string {
	return hex.EncodeToString([]byte(key)) + kind + hex.EncodeToString([]byte(value))
}

func numberFacet(key string, number float64) string {
	bits := math.Float64bits(math.Abs(number)) | 1<<63
	if number < 0 {
		bits = ^bits
	}
	return facet(key, numberKind, "") + fmt.Sprintf("%016x", bits)
}

func facetsOf(metadata *engine.Object) []string {
	var facets []string
	for key, value := range metadata.All() {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			switch item := item.(type) {
			case string:
				facets = append(facets, facet(key, textKind, item))
			case bool:
				facets = append(facets, facet(key, printedKind, printed(item)))
			case int64:
				facets = append(facets, facet(key, printedKind, printed(item)), numberFacet(key, float64(item)))
			case float64:
				facets = append(facets, facet(key, printedKind, printed(item)), numberFacet(key, item))
			}
		}
	}
	return facets
}

// printed is a number or a boolean as a template prints it, which is as an Object's JSON has it.
func printed(value any) string {
	object, _ := new(engine.Object).Set("", value).MarshalJSON()
	return string(object[len(`{"":`) : len(object)-1])
}

func allOf(filters []engine.Filter) query.Query {
	all := bleve.NewConjunctionQuery()
	for _, filter := range filters {
		if len(filter.OneOf) > 0 {
			all.AddQuery(oneOf(filter))
		} else {
			all.AddQuery(within(filter))
		}
	}
	return all
}

func oneOf(filter engine.Filter) query.Query {
	either := bleve.NewDisjunctionQuery()
	for _, value := range filter.OneOf {
		either.AddQuery(termIn(facetsField, facet(filter.Key, textKind, value)), termIn(facetsField, facet(filter.Key, printedKind, value)))
	}
	return either
}

// within narrows the range [from, to) by each bound. Bounds of both kinds leave it empty.
func within(filter engine.Filter) query.Query {
	// No hex digit sorts before next, or after end.
	const next, end = "!", "~"
	from, to := "", end
	for _, bound := range []struct {
		value, suffix string
		lower         bool
	}{{filter.Gt, next, true}, {filter.Gte, "", true}, {filter.Lt, "", false}, {filter.Lte, next, false}} {
		if bound.value == "" {
			continue
		}
		kind, term := textKind, facet(filter.Key, textKind, bound.value)
		if number, ok := decimal(bound.value); ok {
			kind, term = numberKind, numberFacet(filter.Key, number)
		}
		if prefix := facet(filter.Key, kind, ""); bound.lower {
			from, to = max(from, term+bound.suffix), min(to, prefix+end)
		} else {
			from, to = max(from, prefix), min(to, term+bound.suffix)
		}
	}
	if from == "" || from >= to {
		return bleve.NewMatchNoneQuery()
	}
	return &query.TermRangeQuery{FieldVal: facetsField, Min: from, Max: to}
}

// decimal reads a number such as 12, -0.5 or 1e3, but not "inf" or "0x1p2".
func decimal(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "0123456789+-.eE") == ""
}
