package value_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin/bobbin/engine/internal/value"
)

var byContent = cmp.AllowUnexported(value.Object{})

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestFromJSON(t *testing.T) {
	got, err := value.FromJSON(` {"z": 0, "a": [1.5, null, true, "\u00e9", {}], "z": 9007199254740993} `)
	want := value.NewObject().Set("z", int64(9007199254740993)).Set("a", []any{1.5, nil, true, "é", value.NewObject()})
	if diff := cmp.Diff(want, got, byContent); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if got, err := value.FromJSON(nested(value.MaxDepth)); err != nil || value.Depth(got) != value.MaxDepth {
		t.Errorf("at the limit, got depth %d and %v", value.Depth(got), err)
	}
}

func TestFromJSONRefuses(t *testing.T) {
	for _, text := range []string{
		"", "[", "]", "[1", "[1,]", "[1 2]", "[}", `{"a"}`, `{"a":}`, `{"a":1,}`, `{1:2}`, `{"a":1]`, `'a'`, `"a`,
		"1 2", "{} x", "[]]", "1,", "01", "NaN", "1e999", nested(value.MaxDepth + 1),
	} {
		if got, err := value.FromJSON(text); err == nil {
			t.Errorf("FromJSON(%q) = %#v", text, got)
		}
	}
}

func TestDepthAndSize(t *testing.T) {
	for _, c := range []struct {
		v           any
		depth, size int
	}{
		{"é\n", 0, 3},
		{int64(-12), 0, 3},
		{[]any{}, 1, 2},
		{value.NewObject().Set("key", []any{"ab", true}), 2, 17},
	} {
		if depth, size := value.Depth(c.v), value.Size(c.v, math.MaxInt); depth != c.depth || size != c.size {
			t.Errorf("%s: depth %d and size %d, want %d and %d", value.Text(c.v), depth, size, c.depth, c.size)
		}
	}
}

func TestSizeStopsPastTheLimit(t *testing.T) {
	var shared any = "leaf"
	for range 20 {
		shared = value.NewObject().Set("a", slices.Repeat([]any{shared}, 10)).Set("b", shared)
	}
	if size := value.Size(shared, 1000); size <= 1000 || size > 1100 {
		t.Errorf("got %d, want just over 1000", size)
	}
}

func TestObjectSurvivesJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		want := value.NewObject().Set("v", randomValue(random, 4))
		data, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got *value.Object
		err = json.Unmarshal(data, &got)
		if diff := cmp.Diff(want, got, byContent); err != nil || diff != "" {
			t.Fatalf("%s: %v\n%s", data, err, diff)
		}
	}
}

func TestUnmarshalJSON(t *testing.T) {
	var object value.Object
	if err := json.Unmarshal([]byte(`{"a":`+nested(value.MaxDepth)+`}`), &object); err != nil {
		t.Errorf("a stored value is held to the depth of outside JSON: %v", err)
	}
	if err := json.Unmarshal([]byte(`[]`), &object); err == nil || err.Error() != "expected an object, got a list" {
		t.Errorf("got %v", err)
	}
}

// randomValue makes no whole floats, which are read back as int64.
func randomValue(random *rand.Rand, depth int) any {
	text := func() string { return string([]rune{random.Int32N(128), random.Int32N(0xd000), '😀'}) }
	switch kind := random.IntN(2); {
	case depth == 0:
		return []any{nil, true, random.Int64(), random.Float64() - 0.5, random.Float64() * 1e300, text()}[random.IntN(6)]
	case kind == 0:
		list := []any{}
		for range random.IntN(4) {
			list = append(list, randomValue(random, random.IntN(depth)))
		}
		return list
	default:
		object := value.NewObject()
		for range random.IntN(4) {
			object.Set(text(), randomValue(random, random.IntN(depth)))
		}
		return object
	}
}
