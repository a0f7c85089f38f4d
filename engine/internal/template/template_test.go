package template_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
)

func TestShape(t *testing.T) {
	for _, c := range []struct {
		text, constant           string
		isConstant, isExpression bool
	}{
		{text: "", isConstant: true},
		{text: "a { b }\n", constant: "a { b }", isConstant: true},
		{text: "a {#- note #}{% raw %}{{ b }}{% endraw %}", constant: "a{{ b }}", isConstant: true},
		{text: "{{ 1 }}", isExpression: true},
		{text: " \n{{ a | upper }}\t\n\n", isExpression: true},
		{text: "{# note #}{{ a }}", isExpression: true},
		{text: "{{ a }}."},
		{text: "{{ a }} {{ b }}"},
		{text: "{% if a %}{{ b }}{% endif %}"},
	} {
		parsed := parse(t, c.text)
		if got, ok := parsed.Constant(); got != c.constant || ok != c.isConstant {
			t.Errorf("%q: Constant() = %q, %t", c.text, got, ok)
		}
		if got := parsed.IsExpression(); got != c.isExpression {
			t.Errorf("%q: IsExpression() = %t", c.text, got)
		}
	}
}

func TestValue(t *testing.T) {
	scope := readSamples(t).Names.Get
	for text, want := range map[string]any{
		"{{ order.id }}":    int64(7),
		" {{ 1.0 + 1 }}\n":  2.0,
		"{{ 1 < 2 }}":       true,
		"{{ gone.a }}":      nil,
		"{{ grid[0] }}":     []any{int64(1), int64(2)},
		"{{ gone | list }}": []any{},
		`{{ order.lines | map(attribute="tags.0") }}`: []any{"x", nil, nil},
		`{{ {"a": [gone], "b": 1} }}`:                 value.NewObject().Set("a", []any{nil}).Set("b", int64(1)),
		"#{{ order.id }}":                             "#7",
		"{% if 1 %}{{ grid[0] }}{% endif %}":          "[1, 2]",
		"7":                                           "7",
	} {
		got, err := parse(t, text).Value(scope, 256<<10)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(value.Object{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestReferences(t *testing.T) {
	at := func(offset int, path ...string) template.Reference {
		return template.Reference{Path: path, Offset: offset}
	}
	for text, want := range map[string][]template.Reference{
		`a.b {{ true }} {{ "c.d" }} {# {{ e }} #}`:     nil,
		`{{ steps["a/b"].text }}`:                      {at(3, "steps", "a/b", "text")},
		`{{ x[vars.k].y }}`:                            {at(3, "x"), at(5, "vars", "k")},
		`{{ x.l[0].y }}{{ x.l.0.y }}`:                  {at(3, "x", "l"), at(17, "x", "l")},
		`{{ (a.b).c }}{{ (d | first).e }}{{ f[1:].g}}`: {at(4, "a", "b", "c"), at(17, "d"), at(35, "f")},
		`{{ a | join(d=b) if c is in e }}`:             {at(3, "a"), at(14, "b"), at(20, "c"), at(28, "e")},
		"é\r\n{% if 0 %}{{ {a: [b]} }}{% endif %}":     {at(18, "a"), at(22, "b")},
	} {
		if diff := cmp.Diff(want, parse(t, text).References()); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestValuesAreNeverTemplates(t *testing.T) {
	scope := value.NewObject().Set("said", "{{ 1 + 1 }}\r\n").Get
	checkText(t, scope, "{{ said }}", "{{ 1 + 1 }}\r\n")
}

func TestLeavesItsInputAlone(t *testing.T) {
	backing := []any{"a", "b", "spare"}
	scope := value.NewObject().Set("l", backing[:2]).Get
	checkText(t, scope, `{{ l + ["c"] }}{{ l | reverse }}{{ l[:1] + ["d"] }}`, `["a", "b", "c"]["b", "a"]["a", "d"]`)
	if diff := cmp.Diff([]any{"a", "b", "spare"}, backing); diff != "" {
		t.Error(diff)
	}
}

func TestConcurrentUse(t *testing.T) {
	parsed := parse(t, `{{ "é" | upper ~ ([n] + [0]) | first }}`)
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			got, err := parsed.Text(value.NewObject().Set("n", int64(n)).Get)
			if want := "É" + strconv.Itoa(n); got != want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
	group.Wait()
}

const typical = `Order {{ order.id }} for {{ name | upper }}: {% if order.lines %}{{ order.lines | map(attribute="sku") | join(", ") }}{% endif %}`

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(b, typical)
	}
}

func BenchmarkText(b *testing.B) {
	parsed, scope := parse(b, typical), readSamples(b).Names.Get
	for b.Loop() {
		if _, err := parsed.Text(scope); err != nil {
			b.Fatal(err)
		}
	}
}
