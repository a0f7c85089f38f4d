package template

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// index is `a.key` or `a[key]`.
type index struct{ key expression }

func (i index) apply(r *run, v any) any { return r.at(v, i.key.eval(r)) }

// at reads a field, an item or a character. It gives undefined if there is none.
func (r *run) at(v, key any) any {
	if is[*value.Object](v) {
		if name, ok := r.key(key); ok {
			return field(v, name)
		}
	}
	position, ok := asNumber(key).(int64)
	if !ok {
		return undefined{}
	}
	switch v := v.(type) {
	case []any:
		if position < 0 {
			position += int64(len(v))
		}
		if position >= 0 && position < int64(len(v)) {
			return v[position]
		}
	case string:
		return r.character(v, position)
	}
	return undefined{}
}

func field(v any, name string) any {
	object, _ := v.(*value.Object)
	if found, ok := object.Get(name); ok {
		return found
	}
	return undefined{}
}

func (r *run) character(text string, position int64) any {
	r.spend(len(text))
	if position < 0 {
		position += int64(utf8.RuneCountInString(text))
	}
	for _, character := range text {
		if position == 0 {
			return string(character)
		}
		position--
	}
	return undefined{}
}

// attribute returns a reader for a filter's attribute argument: a position, or a
// path such as "author.names.0". Where the path leads nowhere, the reader carries
// on from fallback, unless that is nil.
func (r *run) attribute(path, fallback any) func(item any) any {
	var keys []any
	if text, ok := path.(string); ok {
		r.spendEach(len(text), itemCost)
		for key := range strings.SplitSeq(text, ".") {
			keys = append(keys, pathKey(key))
		}
	} else if path != nil {
		keys = []any{path}
	}
	return func(item any) any {
		r.spendEach(len(keys), itemCost)
		for _, key := range keys {
			if item = r.at(item, key); fallback != nil && is[undefined](item) {
				item = fallback
			}
		}
		return item
	}
}

func pathKey(key string) any {
	if position, err := strconv.ParseUint(key, 10, 63); err == nil {
		return int64(position)
	}
	return key
}
