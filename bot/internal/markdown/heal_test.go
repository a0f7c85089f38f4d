package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

func TestHeal(t *testing.T) {
	for frame, want := range map[string]string{
		"```go\nx := 1":              "```go\nx := 1\n```",
		"```go\nx := 1\n":            "```go\nx := 1\n```",
		"```go\nx := 1\n``":          "```go\nx := 1\n```",
		"~~~~\n**a\n~~~\nb":          "~~~~\n**a\n~~~\nb\n~~~~",
		"> 1. ```\n>    a":           "> 1. ```\n>    a\n>    ```",
		"> ```\n> a\n> ":             "> ```\n> a\n> ```",
		"[~~~a](":                    "~~~a\n~~~",
		"Run `go ve":                 "Run `go ve`",
		"Run ``a ` b`":               "Run ``a ` b``",
		"Run `a **b":                 "Run `a **b`",
		"A **bold ":                  "A **bold**",
		"A **bold*":                  "A **bold**",
		"A **bold\nline":             "A **bold\nline**",
		"A ***b":                     "A ***b***",
		"A **b _c `d":                "A **b _c `d`_**",
		"A ~~gone~":                  "A ~~gone~~",
		"A **b\\":                    "A **b**",
		"这是**重点":                     "这是**重点**",
		"* one\n* *two":              "* one\n* *two*",
		"# A *title":                 "# A *title*",
		"a | b\n--|--\n*1 | **2":     "a | b\n--|--\n*1 | **2**",
		"**":                         "",
		"Some **":                    "Some",
		"Some **_":                   "Some",
		"Some `":                     "Some",
		"Some **bold** ~~":           "Some **bold**",
		"Some\n\n``":                 "Some",
		"```\n```\n\n*a\n\n**b":      "```\n```\n\n*a\n\n**b**",
		"Some\n-":                    "Some",
		"Some\n\n## ":                "Some",
		"- one\n- **":                "- one",
		"See [the guide](https://ex": "See the guide",
		"See [the guide](a \"Ti":     "See the guide",
		"See **![a cat](":            "See **a cat**",
		"See **https://a.test/_b":    "See **https://a.test/_b**",
	} {
		if got := Heal(frame); got != want {
			t.Errorf("Heal(%q) = %q, want %q", frame, got, want)
		}
	}
}

func TestHealLeavesFinishedText(t *testing.T) {
	for _, text := range append([]string{
		"", "\n", "snake_case and more_", "2 * 3", "2*3 and 2**10", "* one\n* two", "42.", "a footnote*",
		"all *.go files", "about ~5 min in ~/src", `a \*star\*`, "the ` key", "a[0] and [1]", "[a] (b", `C:\`,
		"***", "a\n\n---", "Title\n===", "    **code", "**never closed\n\nNext", "**never closed\n\n",
		"https://a.test/_b/*c", "[a](https://a.test/x_(y))", "`**`", "- [ ] task", "**a** ", "```\n**\n```",
	}, replies...) {
		if got := Heal(text); got != text {
			t.Errorf("Heal(%q) = %q", text, got)
		}
	}
}

// replies use markers only as markup, so none may ever show.
var replies = []string{
	"# A **short** guide\n\nFirst, *read* the `README` and ~~skip~~ see [the **whole** guide](https://a.test/x_(y) \"Guide\").\n" +
		"Then ***really*** try __this _nested_ one__, or ``a b``.\n\n---\n\nDone 🎉 这是**重点**。",
	"Steps:\n\n1. **Install** it:\n   ```sh\n   go install ./...\n   ```\n2. Run it\n   * with `--fast`\n   * or *slowly, and\n     with care*\n\n" +
		"> **Note:** see ![a chart](c.png)\n> ~~~~\n> a * b\n> ~~~~\n\nThat is all.\n",
	"| Name | Use |\n|---|:-:|\n| `a` | **first** one |\n| *b* | [second](b.md) |\n\n````md\n```go\nx := `y`\n```\n````",
}

func TestHealEveryPrefix(t *testing.T) {
	for _, reply := range replies {
		for end := range reply {
			frame := reply[:end]
			healed := Heal(frame)
			if shown := prose(healed); strings.ContainsAny(shown, "*_~`") || strings.Contains(shown, "](") {
				t.Errorf("Heal(%q) shows markup: %q", frame, shown)
			}
			if endsInFence(healed) {
				t.Errorf("Heal(%q) leaves a fence open: %q", frame, healed)
			}
			if got := letters(healed); got != letters(frame) && got != letters(frame[:max(strings.LastIndex(frame, "]("), 0)]) {
				t.Errorf("Heal(%q) changes the words: %q", frame, healed)
			}
		}
	}
}

// prose returns the text that a reader sees outside code.
func prose(src string) string {
	var shown strings.Builder
	walk(src, func(node ast.Node) {
		if words, ok := node.(*ast.Text); ok && node.Parent().Kind() != ast.KindCodeSpan {
			shown.Write(words.Value([]byte(src)))
		}
	})
	return shown.String()
}

func FuzzHeal(f *testing.F) {
	for _, reply := range replies {
		f.Add(reply)
		f.Add(reply[:len(reply)/2])
	}
	f.Fuzz(func(t *testing.T, frame string) {
		healed := Heal(frame)
		if utf8.ValidString(frame) && !utf8.ValidString(healed) {
			t.Errorf("Heal(%q) is not UTF-8: %q", frame, healed)
		}
		if !strings.HasPrefix(letters(frame), letters(healed)) {
			t.Errorf("Heal(%q) changes the words: %q", frame, healed)
		}
		if endsInFence(healed) {
			t.Errorf("Heal(%q) leaves a fence open: %q", frame, healed)
		}
	})
}
