package steps_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// outcomeOf returns the branch that a rule takes, or "failed". It is empty if the rule is refused.
func outcomeOf(t *testing.T, rule string, left, right any) string {
	text := fork("kind: condition, branches: [{name: hit, when: "+rule+"}]", "hit", "else")
	if _, problems := load(text); problems.HasErrors() {
		return ""
	}
	p := startWith(t, text, engine.Request{Body: value.NewObject().Set("left", left).Set("right", right)}, &engine.Object{})
	if p.Run.Status != engine.Succeeded {
		return "failed"
	}
	return value.Text(p.Run.Steps["a"].Output.At("branch"))
}

// FuzzCondition checks that grouping changes no rule, and that operators obey their laws.
func FuzzCondition(f *testing.F) {
	f.Add(`{left: "{{ input.body.left }}", op: equals, right: 5}`, `"5.0"`, `5`)
	f.Add(`{left: "{{ input.body.left }}", op: regex, right: '^\d+$'}`, `"007"`, `[7, "a"]`)
	f.Add(`{any: [{left: a, op: empty}, {left: 1, op: in, right: "{{ input.body.right }}"}]}`, `{"a": [true]}`, `{"a": ["True"]}`)
	f.Add(`{all: [{left: "{{ input.body.left | length }}", op: gte, right: 0.5}]}`, `9007199254740993`, `9007199254740992.0`)
	f.Fuzz(func(t *testing.T, written, leftJSON, rightJSON string) {
		left, leftErr := value.FromJSON(leftJSON)
		right, rightErr := value.FromJSON(rightJSON)
		if leftErr != nil || rightErr != nil {
			return
		}
		obeyTheirLaws(t, left, right)
		outcomeOf(t, written, left, right)

		// As JSON, a rule is one value wherever it is put.
		var parsed map[string]any
		if yaml.Unmarshal([]byte(written), &parsed) != nil {
			return
		}
		rule, _ := json.Marshal(parsed)
		alone := outcomeOf(t, string(rule), left, right)
		for _, group := range []string{"{all: [%s]}", "{any: [%[1]s, %[1]s]}"} {
			// A group may be refused for being one level or one rule too many.
			if grouped := outcomeOf(t, fmt.Sprintf(group, rule), left, right); grouped != alone && grouped != "" {
				t.Errorf("%s gives %q, but %q in %s", rule, alone, grouped, group)
			}
		}
	})
}

func obeyTheirLaws(t *testing.T, left, right any) {
	holds := func(a any, op string, b any) bool {
		return outcomeOf(t, `{left: "{{ input.body.left }}", op: `+op+`, right: "{{ input.body.right }}"}`, a, b) == "hit"
	}
	equal, less, greater := holds(left, "equals", right), holds(left, "lt", right), holds(left, "gt", right)
	for law, obeyed := range map[string]bool{
		"a value equals itself":           holds(left, "equals", left),
		"equals is symmetric":             equal == holds(right, "equals", left),
		"not_equals is its opposite":      equal != holds(left, "not_equals", right),
		"lt mirrors gt":                   less == holds(right, "gt", left),
		"lt, equals and gt are exclusive": !less && !greater || less != greater && !equal,
		"in a list of one is equals":      equal == holds(left, "in", []any{right}),
	} {
		if !obeyed {
			t.Errorf("%#v and %#v break the law that %s", left, right, law)
		}
	}
}
