package weaviate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weaviate/weaviate-go-client/v4/weaviate/filters"
	"github.com/weaviate/weaviate/entities/models"

	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/engine"
)

// For bounds, each key of the metadata has a property for its texts and one for its numbers.
const (
	rangePrefix   = "range_"
	textsPrefix   = rangePrefix + "texts_"
	numbersPrefix = rangePrefix + "numbers_"
)

func label(key, value string) string {
	return digest(digest(key) + value)
}

// sortable keeps the order of texts by their first 64 bytes, in a form that needs no quoting.
func sortable(text string) string {
	return fmt.Sprintf("x%.64x", text)
}

// values are the items under one key, by kind.
type values struct {
	texts   []string
	numbers []float64
	// printed has all of them, and the booleans, as a template prints them.
	printed []string
}

func valuesOf(value any) values {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var v values
	for _, item := range items {
		switch item := item.(type) {
		case string:
			v.texts, v.printed = append(v.texts, item), append(v.printed, item)
		case bool:
			v.printed = append(v.printed, printed(item))
		case int64:
			v.numbers, v.printed = append(v.numbers, float64(item)), append(v.printed, printed(item))
		case float64:
			v.numbers, v.printed = append(v.numbers, item), append(v.printed, printed(item))
		}
	}
	return v
}

// printed is a number or a boolean as a template prints it, which is as an Object's JSON has it.
func printed(value any) string {
	object, _ := new(engine.Object).Set("", value).MarshalJSON()
	return string(object[len(`{"":`) : len(object)-1])
}

// filterable returns the properties by which filters find the metadata.
func filterable(metadata *engine.Object) map[string]any {
	properties := map[string]any{}
	var labels []string
	for key, value := range metadata.All() {
		v := valuesOf(value)
		for _, text := range v.printed {
			labels = append(labels, label(key, text))
			properties[labelsProperty] = labels
		}
		for i, text := range v.texts {
			v.texts[i] = sortable(text)
			properties[textsPrefix+digest(key)] = v.texts
		}
		if len(v.numbers) > 0 {
			properties[numbersPrefix+digest(key)] = v.numbers
		}
	}
	return properties
}

func rangeProperties(documents []collections.Indexed) []*models.Property {
	used := map[string]any{}
	for _, document := range documents {
		maps.Copy(used, filterable(document.Metadata))
	}
	var properties []*models.Property
	for _, name := range slices.Sorted(maps.Keys(used)) {
		switch {
		case strings.HasPrefix(name, textsPrefix):
			properties = append(properties, exact(name, "text[]"))
		case strings.HasPrefix(name, numbersPrefix):
			properties = append(properties, &models.Property{Name: name, DataType: []string{"number[]"}})
		}
	}
	return properties
}

// bound is one limit of a filter.
type bound struct {
	text string
	// side is 1 where values must lie above the bound, and -1 where below.
	side      int
	inclusive bool
}

func boundsOf(filter engine.Filter) []bound {
	all := []bound{{filter.Gt, 1, false}, {filter.Gte, 1, true}, {filter.Lt, -1, false}, {filter.Lte, -1, true}}
	return slices.DeleteFunc(all, func(b bound) bool { return b.text == "" })
}

// number reads a bound such as 12, -0.5 or 1e3, but not "inf" or "0x1p2".
func (b bound) number() (float64, bool) {
	text := strings.TrimSpace(b.text)
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "0123456789+-.eE") == ""
}

func (b bound) admits(order int) bool {
	return order == b.side || order == 0 && b.inclusive
}

func (b bound) where(key string) *filters.WhereBuilder {
	strict, loose := filters.GreaterThan, filters.GreaterThanEqual
	if b.side < 0 {
		strict, loose = filters.LessThan, filters.LessThanEqual
	}
	operator := strict
	number, isNumber := b.number()
	if b.inclusive || !isNumber && sortable(b.text) == sortable(b.text+" ") {
		operator = loose
	}
	if isNumber {
		return where(numbersPrefix+digest(key), operator).WithValueNumber(number)
	}
	return where(textsPrefix+digest(key), operator).WithValueText(sortable(b.text))
}

// narrow lets through all that passes the filters, and a little more, which outOfBounds
// catches: the server sees only the start of a long text, and lets different items of a
// list meet a filter's different bounds.
func narrow(all []engine.Filter) *filters.WhereBuilder {
	var conditions []*filters.WhereBuilder
	for _, filter := range all {
		var labels []string
		for _, value := range filter.OneOf {
			labels = append(labels, label(filter.Key, value))
		}
		if len(labels) > 0 {
			conditions = append(conditions, where(labelsProperty, filters.ContainsAny).WithValueText(labels...))
		}
		for _, b := range boundsOf(filter) {
			conditions = append(conditions, b.where(filter.Key))
		}
	}
	return join(filters.And, conditions...)
}

// outOfBounds reports whether a filter has bounds, and no single item meets them all.
func outOfBounds(metadata *engine.Object, filter engine.Filter) bool {
	bounds, v := boundsOf(filter), valuesOf(metadata.At(filter.Key))
	for _, b := range bounds {
		limit, isNumber := b.number()
		v.numbers = slices.DeleteFunc(v.numbers, func(n float64) bool { return !isNumber || !b.admits(cmp.Compare(n, limit)) })
		v.texts = slices.DeleteFunc(v.texts, func(t string) bool { return isNumber || !b.admits(cmp.Compare(t, b.text)) })
	}
	return len(bounds) > 0 && len(v.numbers)+len(v.texts) == 0
}

func where(property string, operator filters.WhereOperator) *filters.WhereBuilder {
	return filters.Where().WithPath([]string{property}).WithOperator(operator)
}

func join(operator filters.WhereOperator, conditions ...*filters.WhereBuilder) *filters.WhereBuilder {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return filters.Where().WithOperator(operator).WithOperands(conditions)
}
