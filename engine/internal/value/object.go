package value

import (
	"iter"
	"slices"
)

// maxUnindexed is the most entries that are searched one by one. Nearly all objects are
// that small, and a map would be most of their cost.
const maxUnindexed = 8

// Object maps names to values and remembers the order in which they were set.
// A nil *Object reads as empty.
type Object struct {
	keys   []string
	values []any
	// index has the position of each key, once there are more than maxUnindexed.
	index map[string]int
}

// NewObject returns an empty object.
func NewObject() *Object { return &Object{} }

// Set adds or replaces an entry, and returns the object so that calls chain.
func (o *Object) Set(key string, v any) *Object {
	if i, exists := o.find(key); exists {
		o.values[i] = v
		return o
	}
	o.keys, o.values = append(o.keys, key), append(o.values, v)
	if o.index == nil && len(o.keys) > maxUnindexed {
		o.index = map[string]int{}
	}
	for i := len(o.index); o.index != nil && i < len(o.keys); i++ {
		o.index[o.keys[i]] = i
	}
	return o
}

func (o *Object) find(key string) (position int, exists bool) {
	if o != nil && o.index != nil {
		position, exists = o.index[key]
		return position, exists
	}
	position = slices.Index(o.Keys(), key)
	return position, position >= 0
}

// Get returns an entry's value, and whether there is such an entry.
func (o *Object) Get(key string) (any, bool) {
	if i, exists := o.find(key); exists {
		return o.values[i], true
	}
	return nil, false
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
		for i, key := range o.Keys() {
			if !yield(key, o.values[i]) {
				return
			}
		}
	}
}
