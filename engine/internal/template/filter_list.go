package template

import (
	"strings"
	"unicode/utf8"

	"github.com/bobbin/bobbin/engine/internal/value"
)

func length(r *run, v any, _ []any) any { return r.count(v) }

// count is how many items v has, without listing them.
func (r *run) count(v any) int64 {
	switch v := v.(type) {
	case string:
		return int64(utf8.RuneCountInString(r.text(v)))
	case []any:
		return int64(len(v))
	default:
		return int64(len(r.items(v)))
	}
}

func list(r *run, v any, _ []any) any { return r.items(v) }

func itemAt(position int64) func(*run, any, []any) any {
	return func(r *run, v any, _ []any) any {
		if !is[string](v) && !is[[]any](v) {
			v = r.items(v)
		}
		return r.at(v, position)
	}
}

func reverse(r *run, v any, _ []any) any {
	backwards := span{from: r.count(v) - 1, to: -1, stride: -1}
	if text, ok := v.(string); ok {
		return r.cut(text, backwards)
	}
	return take(r.items(v), backwards)
}

func entries(r *run, v any, _ []any) any {
	object, ok := v.(*value.Object)
	if !ok && !isNothing(v) {
		panic(mismatch{"an object", v})
	}
	r.spendEach(object.Len(), 4*itemCost)
	pairs := make([]any, 0, object.Len())
	for key, item := range object.All() {
		pairs = append(pairs, []any{key, item})
	}
	return pairs
}

func join(r *run, v any, args []any) any {
	items, separator, read := r.items(v), r.text(args[0]), r.attribute(args[1], nil)
	r.spendEach(len(items), len(separator))
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = r.text(read(item))
	}
	return strings.Join(texts, separator)
}

// extreme makes max or min. Of equal items, the first wins.
func extreme(beats string) func(*run, any, []any) any {
	return func(r *run, v any, args []any) any {
		caseSensitive, read := truthy(args[0]), r.attribute(args[1], nil)
		var best, bestKey any = undefined{}, nil
		for i, item := range r.items(v) {
			key := read(item)
			if is[string](key) && !caseSensitive {
				key = lower(r.text(key))
			}
			if i == 0 || r.compare(key, beats, bestKey) {
				best, bestKey = item, key
			}
		}
		return best
	}
}

func mapAttribute(r *run, v any, args []any) any {
	read := r.attribute(args[0], args[1])
	mapped := []any{}
	if truthy(v) {
		for _, item := range r.items(v) {
			mapped = append(mapped, read(item))
		}
	}
	return mapped
}

// omitted stands for an argument that was left out, where none would be a value.
type omitted struct{}

func selectAttribute(r *run, v any, args []any) any {
	read, passes := r.attribute(args[0], nil), r.selection(args[1], args[2])
	selected := []any{}
	if truthy(v) {
		for _, item := range r.items(v) {
			if passes(read(item)) {
				selected = append(selected, item)
			}
		}
	}
	return selected
}

func (r *run) selection(testName, operand any) func(any) bool {
	if is[omitted](testName) {
		return truthy
	}
	name, _ := testName.(string)
	test, known := tests[name]
	if !known {
		fail("selectattr was given an unknown test")
	}
	if (len(test.parameters) == 0) != is[omitted](operand) {
		fail("selectattr was given the wrong number of arguments for its test")
	}
	operands := []any{operand}
	return func(v any) bool { return truthy(test.apply(r, v, operands)) }
}
