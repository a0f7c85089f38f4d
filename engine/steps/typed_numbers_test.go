package steps_test

import (
	"strings"
	"testing"
)

func TestATextAnswerComparedAsANumberIsWarnedOf(t *testing.T) {
	rule := func(left, op, right string) string {
		return `kind: condition, branches: [{name: big, when: {left: "` + left + `", op: ` + op + `, right: "` + right + `"}}]`
	}
	for _, test := range []struct {
		ask, kept, rule string
		warnings        int
	}{
		{"text", "{{ 1 }}", rule("{{ a.answer }}", "gt", "500"), 1},
		{"text", "{{ 1 }}", rule("500", "lte", "{{ steps['a'].answer | replace(',', '') | float }}"), 1},
		{"text", "{{ a.answer | int }}", rule("{{ vars.n }}", "gte", "500"), 1},
		{"text", "{{ (a.answer | float) + 1 }}", rule("{{ b.n }}", "lt", "500"), 1},
		{"text", "{{ 1 }}", rule("{{ a.answer | int > 500 }}", "equals", "true"), 1},
		{"text", "{{ 1 }}", rule("{% if 500 <= (a.answer | int) %}x{% endif %}", "equals", "x"), 1},
		{"text", "{{ 1 }}", rule("{{ a.answer }}", "equals", "500"), 0},
		{"text", "{{ 1 }}", rule("{{ a.answer | trim | length }}", "gt", "500"), 0},
		{"text", "{{ 1 }}", rule("{{ 500 < a.answer | length }}", "equals", "true"), 0},
		{"text", "{{ 1 }}", rule("<b>{{ a.answer }}</b>", "contains", "x"), 0},
		{"text", "{{ a.answer | wordcount }}", rule("{{ vars.n }}", "gt", "500"), 0},
		{"text", "{{ 1 if a.answer == 'yes' else 2 }}", rule("{{ vars.n }}", "gt", "1"), 0},
		{"scale", "{{ 1 }}", rule("{{ a.answer }}", "gt", "3"), 0},
	} {
		kept := `kind: set, values: {n: "` + test.kept + `"}`
		text := "vars: {n: {type: number}}" + chain("kind: ask, question: How much, ask: "+test.ask, kept, test.rule) +
			"  - {from: c, to: end, branch: big}\n  - {from: c, to: end, branch: else}"
		if _, problems := load(text); problems.HasErrors() || len(problems) != test.warnings || strings.Count(problems.String(), "use ask: number") != test.warnings {
			t.Errorf("%s\nwant %d warnings, got:\n%s", text, test.warnings, problems)
		}
	}
}
