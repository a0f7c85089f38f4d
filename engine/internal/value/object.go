package value

import "iter"

// Object maps names to values and remembers the order in which they were set.
// A nil *Object reads as empty.
type Object struct {
	keys   []string
	values map[string]any
}

// NewObject returns an empty object.
func NewObject() *Object { return &Object{} }

// Set adds or replaces an entry, and returns the object so that calls chain.
func (o *Object) Set(key string, v any) *Object {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if _, exists := o.values[key]; !exists {
		o.keys = append(o.keys, key)
	}
	o.values[key] = v
	return o
}

// Get returns an entry's value, and whether there is such an entry.
func (o *Object) Get(key string) (any, bool) {
	if o == nil {
		return nil, false
	}
	v, ok := o.values[key]
	return v, ok
}

// At returns an entry's value, or nil.
func (o *Object) At(key string) any {
	v, _ := o.Get(key)
	return v
}

// Keys lists the names in order. The caller must not change the result.
func (o *Object) Keys() []string {
	if o == nil {
		return nil
	}
	return o.keys
}

// Len counts the entries.
func (o *Object) Len() int { return len(o.Keys()) }

// All yields the entries in order.
func (o *Object) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, key := range o.Keys() {
			if !yield(key, o.values[key]) {
				return
			}
		}
	}
}
