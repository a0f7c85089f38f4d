package value

import (
	"fmt"
	"slices"
	"testing"
)

func TestAnObjectOfAnySizeKeepsItsOrderAndItsLatestValues(t *testing.T) {
	for size := range 2 * maxUnindexed {
		object, keys := NewObject(), []string{}
		for i := range size {
			keys = append(keys, fmt.Sprint(size-i))
			object.Set(keys[i], "old").Set(keys[i/2], "newer")
		}
		for _, key := range slices.Backward(keys) {
			object.Set(key, key)
		}
		for key, got := range object.All() {
			if got != key || object.At(key) != key {
				t.Errorf("size %d: %s is %v and %v", size, key, got, object.At(key))
			}
		}
		if _, found := object.Get("none"); found || !slices.Equal(object.Keys(), keys) {
			t.Errorf("size %d: the keys are %q, and a missing one is found: %v", size, object.Keys(), found)
		}
	}
}
