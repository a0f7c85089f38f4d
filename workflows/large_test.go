package workflows_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/workflows"
)

// fill repeats a piece, with each § replaced by its number, up to a size.
func fill(size int, piece string) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(piece, "§", strconv.Itoa(i)))
	}
	return text.String()
}

// largeFiles writes files of about a given size, each large in another way.
var largeFiles = map[string]func(size int) string{
	"own keys":     func(n int) string { return greeting + fill(n, "x-§: a\n") },
	"unknown keys": func(n int) string { return "{" + fill(n, "key§: a, ") + "}" },
	"comments":     func(n int) string { return greeting + fill(n, "  # §\n\n") },
	"aliases":      func(n int) string { return greeting + fill(n, "x-§: &a§ {b: c}\nx-m§: {<<: *a§}\n") },
	"edges":        func(n int) string { return greeting + fill(n, "  - {from: first, to: second}\n") },
	"stray edges":  func(n int) string { return greeting + fill(n, "  - {from: firs§, to: second}\n") },
	"steps":        func(n int) string { return "steps:\n" + fill(n, "  s§: {kind: reply, text: Hi}\n") },
	"members":      func(n int) string { return greeting + "access: {members: [" + fill(n, "p§@example.com, ") + "]}" },
	"long text":    func(n int) string { return "steps: {a: {kind: reply, text: " + fill(n, "word ") + "}}" },
	"bad syntax":   func(n int) string { return greeting + fill(n, "x-§: [a, b]\n") + "  oops" },
	"templates":    func(n int) string { return setting(fill(n, `"{{ vars.v | length }}", `)) },
	"long templates": func(n int) string {
		return setting(fill(n, `"`+fill(19_000, "{{ vars.v[§] }}")+`", `))
	},
	"unknown names": func(n int) string { return setting(fill(n, `"`+fill(19_000, "{{ name§ }}")+`", `)) },
	"branches": func(n int) string {
		return "entry: a\nsteps: {a: {kind: router, branches: [" + fill(n/2, "{name: b§, description: D}, ") + "]}}\n" +
			"edges: [" + fill(n/2, "{from: a, to: end, branch: b§}, ") + "]"
	},
	"outputs": func(n int) string {
		return "entry: a\nedges: [{from: a, to: b}]\nvars: {v: {type: list}}\nsteps:\n" +
			"  a: {kind: llm, prompt: Hi, output_fields: [" + fill(n/2, "{name: f§, type: string}, ") + "]}\n" +
			"  b: {kind: set, values: {v: [" + fill(n/2, `"{{ a.f§ }}", `) + "]}}"
	},
	"nested steps": func(n int) string {
		return "steps:\n" + fill(n, "  s§: {kind: for_each, items: [1], steps: {a: {kind: reply, text: Hi}}}\n")
	},
	"answers and results": func(n int) string {
		return "entry: a\nedges: [{from: a, to: b}, {from: b, to: c}]\nvars: {v: {type: list}}\nsteps:\n" +
			"  a: {kind: ask, ask: text, question: Why}\n  b: {kind: for_each, items: [1], steps: {d: {kind: reply, text: Hi}}}\n" +
			"  c: {kind: set, values: {v: [" + fill(n, `"`+fill(19_000, "{{ a.answer > b.results[§] }}")+`", `) + "]}}"
	},
	"patterns": func(n int) string {
		rule := "{left: a, op: regex, right: '" + strings.Repeat(".{1,999}", 60) + "'}, "
		return "steps: {a: {kind: condition, branches: [{name: b, when: {any: [" + fill(n, rule) + "]}}]}}"
	},
}

func setting(list string) string {
	return "{entry: a, vars: {v: {type: list}}, steps: {a: {kind: set, values: {v: [" + list + "]}}}}"
}

// BenchmarkLoad should show about the same MB/s at both sizes.
func BenchmarkLoad(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(largeFiles)) {
		for _, size := range []int{250_000, 1_000_000} {
			content := []byte(largeFiles[name](size))
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				b.SetBytes(int64(len(content)))
				for b.Loop() {
					workflows.Load("w.yaml", content, nil, nil)
				}
			})
		}
	}
}
