package steps_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestBounds(t *testing.T) {
	letters := func(n int) string { return strings.Repeat("é", n) }
	step := func(format string, args ...any) string { return chain(fmt.Sprintf(format, args...)) }
	top := func(format string, args ...any) string {
		return fmt.Sprintf(format, args...) + chain("kind: reply, text: Hi")
	}
	gate := func(format string, args ...any) string {
		return fork("kind: approval, message: Go, "+fmt.Sprintf(format, args...), "approved", "rejected", "timed_out")
	}
	when := func(rule string) string {
		return fork("kind: condition, branches: [{name: hit, when: "+rule+"}]", "hit", "else")
	}
	quiz := func(items string) string { return step("kind: ask, ask: choice, items: [%s]", items) }
	const rule = "{left: a, op: empty}"

	// A bound is tried on both sides, unless its lower side is open.
	const open = -1
	for name, c := range map[string]struct {
		least, most int
		write       func(n int) string
	}{
		"steps":           {1, 100, longChain},
		"variables":       {open, 50, func(n int) string { return top("vars: {%s}", series(n, "v#: {type: string}", ", ")) }},
		"variable name":   {1, 64, func(n int) string { return top("vars: {%q: {type: string}}", strings.Repeat("v", n)) }},
		"max_steps":       {1, 1000, func(n int) string { return top("limits: {max_steps: %d}", n) }},
		"max_model_calls": {1, 200, func(n int) string { return top("limits: {max_model_calls: %d}", n) }},
		"max_handoffs":    {0, 20, func(n int) string { return top("limits: {max_handoffs_per_turn: %d}", n) }},
		"step name": {open, 64, func(n int) string {
			return fmt.Sprintf("{entry: %[1]s, steps: {%[1]s: {kind: reply, text: Hi}}}", strings.Repeat("s", n))
		}},
		"title":         {open, 80, func(n int) string { return step("kind: reply, text: Hi, title: %s", letters(n)) }},
		"text":          {1, 20_000, func(n int) string { return step("kind: reply, text: %q", letters(n)) }},
		"prompt":        {1, 20_000, func(n int) string { return step("kind: llm, prompt: %q", letters(n)) }},
		"system":        {open, 20_000, func(n int) string { return step("kind: llm, prompt: Hi, system: %s", letters(n)) }},
		"filters":       {open, 100, func(n int) string { return step(`kind: reply, text: "{{ 1%s }}"`, series(n, "|abs", "")) }},
		"literal items": {open, 20, func(n int) string { return step(`kind: reply, text: "{{ [%s] }}"`, series(n, "#", ",")) }},
		"retries":       {0, 5, func(n int) string { return step("kind: llm, prompt: Hi, retry: {max: %d}", n) }},
		"backoff":       {0, 60_000, func(n int) string { return step("kind: llm, prompt: Hi, retry: {backoff_ms: %d}", n) }},
		"history":       {0, 20, func(n int) string { return step("kind: llm, prompt: Hi, history: %d", n) }},
		"preface":       {open, 2000, func(n int) string { return step("kind: ask, ask: text, question: Q, preface: %s", letters(n)) }},
		"options": {2, 10, func(n int) string {
			return step("kind: ask, ask: multi, question: Q, options: [%s]", series(n, "o#", ", "))
		}},
		"progress": {1, 3, func(n int) string {
			return step("kind: ask, ask: text, question: Q, progress: {current: %d, total: 3}", n)
		}},
		"scale":          {open, 4, func(n int) string { return step("kind: ask, ask: scale, question: Q, scale: {min: %d}", n) }},
		"items":          {1, 20, func(n int) string { return quiz(series(n, "{question: Q#, options: [A, B]}", ", ")) }},
		"item options":   {2, 10, func(n int) string { return quiz("{question: Q, options: [" + series(n, `"{{ # }}"`, ", ") + "]}") }},
		"item correct":   {1, 2, func(n int) string { return quiz(fmt.Sprintf("{question: Q, options: [A, B], correct: %d}", n)) }},
		"explanation":    {open, 1000, func(n int) string { return quiz("{question: Q, options: [A, B], explanation: " + letters(n) + "}") }},
		"members":        {1, 50, func(n int) string { return gate("approvers: {members: [%s]}", series(n, "p#@example.com", ", ")) }},
		"expiry minutes": {60, 30 * 24 * 60, func(n int) string { return gate("approvers: {roles: admin}, expires_in: %dm", n) }},
		"pattern":        {open, 500, func(n int) string { return when("{left: a, op: regex, right: " + letters(n) + "}") }},
		"rules":          {1, 50, func(n int) string { return when("{all: [" + series(n, rule, ", ") + "]}") }},
		"rule depth":     {open, 3, func(n int) string { return when(series(n, "{any: [", "") + rule + series(n, "]}", "")) }},
		"rules in all": {open, 25, func(n int) string {
			group := "{any: [" + series(25, rule, ", ") + "]}"
			return fork(fmt.Sprintf("kind: condition, branches: [{name: x, when: %s}, {name: y, when: {all: [%s]}}]", group, series(n, rule, ", ")), "x", "y", "else")
		}},
		"output fields": {open, 30, func(n int) string {
			return step("kind: llm, prompt: Hi, output_fields: [%s]", series(n, "{name: f#, type: string}", ", "))
		}},
		"condition branches": {1, 20, func(n int) string {
			return fork("kind: condition, branches: ["+series(n, "{name: b#, when: "+rule+"}", ", ")+"]", strings.Fields(series(n, "b#", " ")+" else")...)
		}},
		"router branches": {2, 10, func(n int) string {
			return fork("kind: router, branches: ["+series(n, "{name: b#, description: D}", ", ")+"]", strings.Fields(series(n, "b#", " "))...)
		}},
		"min_confidence in hundredths": {0, 100, func(n int) string {
			return fork(fmt.Sprintf("%s, min_confidence: %g", billingRouter, float64(n)/100), "billing", "other")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			wantProblems := map[int]int{c.most: 0, c.most + 1: 1}
			if c.least != open {
				wantProblems[c.least], wantProblems[c.least-1] = 0, 1
			}
			for n, want := range wantProblems {
				if _, problems := load(c.write(n)); len(problems) != want || problems.HasErrors() != (want > 0) {
					t.Errorf("with %d, want %d errors, got:\n%s", n, want, problems)
				}
			}
		})
	}
}

func longChain(count int) string {
	text := "steps: {" + series(count, "s#: {kind: reply, text: Hi}", ", ") + "}\nedges:\n  - {from: start, to: s1}\n"
	var edges strings.Builder
	for i := 1; i < count; i++ {
		fmt.Fprintf(&edges, "  - {from: s%d, to: s%d}\n", i, i+1)
	}
	return text + edges.String()
}

func TestFarTooManyStepsIsOneError(t *testing.T) {
	if _, problems := load(longChain(500)); len(problems) != 1 {
		t.Errorf("got:\n%s", problems)
	}
}
