package value_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin/bobbin/engine/internal/value"
)

func TestTextAndDescribe(t *testing.T) {
	for _, c := range []struct {
		v               any
		text, described string
	}{
		{nil, "", "nothing"},
		{true, "true", "a boolean"},
		{int64(math.MinInt64), "-9223372036854775808", "a number"},
		{1234567.0, "1234567", "a number"},
		{math.Copysign(0, -1), "0", "a number"},
		{0.0001, "0.0001", "a number"},
		{0.00001, "1e-05", "a number"},
		{1e21, "1e+21", "a number"},
		{"a \"b\"\n", "a \"b\"\n", "text"},
		{[]any(nil), "[]", "a list"},
		{[]any{nil, 2.0, "<é>&\"\\\n\t\r\x01"}, `[null, 2, "<é>&\"\\\n\t\r\u0001"]`, "a list"},
		{(*value.Object)(nil), "{}", "an object"},
		{value.NewObject().Set("b", false).Set("a", value.Strings([]string{"x"})), `{"b": false, "a": ["x"]}`, "an object"},
	} {
		if text, described := value.Text(c.v), value.Describe(c.v); text != c.text || described != c.described {
			t.Errorf("%#v: got %q and %q, want %q and %q", c.v, text, described, c.text, c.described)
		}
	}
}

func TestFloatAndWhole(t *testing.T) {
	for _, c := range []struct {
		v     any
		float any // nil if there is none
		whole any
	}{
		{int64(math.MaxInt64), float64(1 << 63), int64(math.MaxInt64)},
		{-3.0, -3.0, int64(-3)},
		{2.5, 2.5, nil},
		{float64(1 << 63), float64(1 << 63), nil},
		{"1", nil, nil},
		{true, nil, nil},
		{nil, nil, nil},
	} {
		if got, ok := value.Float(c.v); ok != (c.float != nil) || ok && got != c.float {
			t.Errorf("Float(%#v) = %v, %t", c.v, got, ok)
		}
		if got, ok := value.Whole(c.v); ok != (c.whole != nil) || ok && got != c.whole {
			t.Errorf("Whole(%#v) = %v, %t", c.v, got, ok)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]any{
		" 12\n": int64(12), "+007": int64(7), "9007199254740993": int64(9007199254740993),
		"-0.5": -0.5, ".5": 0.5, "1e3": 1000.0, "9223372036854775808": float64(1 << 63),
		"": nil, "-": nil, "1,000": nil, "1_000": nil, "1 2": nil, "0x10": nil, "NaN": nil, "Inf": nil, "1e999": nil,
	} {
		if got, ok := value.ParseNumber(text); got != want || ok != (want != nil) {
			t.Errorf("ParseNumber(%q) = %#v, %t; want %#v", text, got, ok, want)
		}
	}
}

func TestObjectKeepsOrder(t *testing.T) {
	object := value.NewObject().Set("b", "old").Set("a", nil).Set("b", "new")
	var entries []any
	for key, v := range object.All() {
		entries = append(entries, key, v)
	}
	if diff := cmp.Diff([]any{"b", "new", "a", nil}, entries); diff != "" {
		t.Error(diff)
	}
	if !slices.Equal(object.Keys(), []string{"b", "a"}) || object.Len() != 2 || object.At("b") != "new" {
		t.Errorf("got %s", value.Text(object))
	}
	if _, ok := object.Get("a"); !ok {
		t.Error("an entry that holds nil reads as missing")
	}
}

func TestNilObjectIsEmpty(t *testing.T) {
	var object *value.Object
	if _, ok := object.Get("a"); ok || object.At("a") != nil || object.Len() != 0 {
		t.Error("a nil object has an entry")
	}
}
