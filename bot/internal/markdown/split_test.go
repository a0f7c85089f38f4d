package markdown

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

// within judges a piece as Discord does, by its UTF-16 units.
func within(limit int) func(string) bool {
	return func(piece string) bool { return units(piece) <= limit }
}

func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func TestSplit(t *testing.T) {
	const family, flag = "👨‍👩‍👧", "🇳🇴"
	tests := []struct {
		name  string
		limit int
		text  string
		want  []string
	}{
		{"blank", 2, " \n\t\n ", nil},
		{"blocks before lines", 24, "one two three\n\nfour\nfive six", []string{"one two three", "four\nfive six"}},
		{"lines before sentences", 24, "one two three\nFour. Five six", []string{"one two three", "Four. Five six"}},
		{"sentences before words", 24, "One two three. Four five six", []string{"One two three.", "Four five six"}},
		{"sentences without spaces", 8, "这是一句话。这是另一句。", []string{"这是一句话。", "这是另一句。"}},
		{"words", 12, "one two three four", []string{"one two", "three four"}},
		{"an early block does not empty the piece", 20, "Hi\n\none two three four five", []string{"Hi\n\none two three", "four five"}},
		{"a heading stays with its text", 30, "one two three four\n\n# Five\n\nsix seven", []string{"one two three four", "# Five\n\nsix seven"}},
		{"a long word", 4, "abcdefghij", []string{"abcd", "efgh", "ij"}},
		{"emoji sequences", 12, family + family, []string{family, family}},
		{"flags", 6, flag + flag + flag, []string{flag, flag, flag}},
		{"accents", 3, "e\u0301e\u0301", []string{"e\u0301", "e\u0301"}},
		{"nothing fits", 0, "a 😀", []string{"a", "😀"}},
		{"invalid UTF-8", 9, "a\xffb", []string{"a\uFFFDb"}},
		{"a link", 30, "Please see [the long guide](a.md) now", []string{"Please see", "[the long guide](a.md) now"}},
		{"emphasis", 24, "It is very **much the case** here", []string{"It is very", "**much the case** here"}},
		{"a code span", 20, "Then run `go vet ./...` too", []string{"Then run", "`go vet ./...` too"}},
		{"a dash does not become a bullet", 14, "one two three - four", []string{"one two", "three - four"}},
		{"a fence", 20, "```go\none\ntwo\n  three\n```", []string{"```go\none\ntwo\n```", "```go\n  three\n```"}},
		{"blank lines of code", 18, "```\none\ntwo\n\nthree\n```", []string{"```\none\ntwo\n```", "```\n\nthree\n```"}},
		{"a fence in a fence", 22, "````md\n```\none\n```\ntwo\n````", []string{"````md\n```\none\n````", "````md\n```\ntwo\n````"}},
		{"indented tildes", 26, "  ~~~sh\n  one\n  two\n  six\n  ~~~", []string{"  ~~~sh\n  one\n  two\n  ~~~", "  ~~~sh\n  six\n  ~~~"}},
		{"a fence left open", 15, "```\none\ntwo\nthree", []string{"```\none\ntwo\n```", "```\nthree\n```"}},
		{"a long line of code", 14, "```\nabcdefghij\n```", []string{"```\nabcdef\n```", "```\nghij\n```"}},
		{"a fence in a quote", 26, "> ```go\n> one\n> two\n> six\n> ```", []string{"> ```go\n> one\n> two\n> ```", "> ```go\n> six\n> ```"}},
		{
			"a fence in a list", 40, "9. Run\n   ```sh\n   one\n   two\n   six\n   ```\n10. End",
			[]string{"9. Run\n   ```sh\n   one\n   two\n   ```", "9. ```sh\n   six\n   ```\n10. End"},
		},
		{"a quote", 16, "> one two three four", []string{"> one two three", "> four"}},
		{"a table", 32, "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", []string{"| a | b |\n|---|---|\n| 1 | 2 |", "| a | b |\n|---|---|\n| 3 | 4 |"}},
		{"a header stays with its rows", 36, "One two three\n| a | b |\n|---|---|\n| 1 | 2 |", []string{"One two three", "| a | b |\n|---|---|\n| 1 | 2 |"}},
		{"numbers", 15, "7. one\n8. two\n9. six", []string{"7. one\n8. two", "9. six"}},
		{"numbers that were all 1", 15, "1. one\n1. two\n1. six\n1. ten\n1. end", []string{"1. one\n1. two", "3. six\n1. ten", "5. end"}},
		{"items before their lines", 28, "- one two three\n- four\n  - five", []string{"- one two three", "- four\n  - five"}},
		{"a nested list", 26, "- one\n    - two\n    - six\n    - ten\n    - end", []string{"- one\n    - two\n    - six", "- -   ten\n    - end"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, Split(test.text, within(test.limit))); diff != "" {
				t.Errorf("pieces (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTextThatFitsCostsOneCall(t *testing.T) {
	const text = "\n  ```go\nleft open \n"
	for name, split := range map[string]func(string, func(string) bool) []string{"Split": Split, "SplitPlain": SplitPlain} {
		calls := 0
		pieces := split(text, func(string) bool { calls++; return true })
		if calls != 1 || !cmp.Equal(pieces, []string{text}) {
			t.Errorf("%s gave %q in %d calls", name, pieces, calls)
		}
	}
}

func TestSplitLongFence(t *testing.T) {
	var code strings.Builder
	for i := range 300 {
		fmt.Fprintf(&code, "\tfmt.Println(%d, \"😀\")\n", i)
	}
	pieces := Split("```go\n"+code.String()+"```", within(2000))
	var joined strings.Builder
	for i, piece := range pieces {
		inner, opened := strings.CutPrefix(piece, "```go\n")
		inner, closed := strings.CutSuffix(inner, "```")
		if size := units(piece); !opened || !closed || size > 2000 || size < 1950 && i < len(pieces)-1 {
			t.Errorf("piece %d of %d units is not a full fence: %q", i, size, piece)
		}
		joined.WriteString(inner)
	}
	if diff := cmp.Diff(code.String(), joined.String()); diff != "" {
		t.Errorf("code (-want +got):\n%s", diff)
	}
}

func TestSplitOversizedMarkup(t *testing.T) {
	code, ticks := strings.Repeat("x\n", 3000), strings.Repeat("`", 2500)
	for name, text := range map[string]string{
		"info string that fits":    "```" + strings.Repeat("y", 1900) + "\n" + code + "```\n\nThe end",
		"info string that doesn't": "```" + strings.Repeat("y", 5000) + "\n" + code + "```\n\nThe end",
		"fence that fits":          ticks[:990] + "\n" + code + ticks[:990] + "\n\nThe end",
		"fence that doesn't":       ticks + "\n" + code + ticks + "\n\nThe end",
	} {
		t.Run(name, func(t *testing.T) {
			pieces := checkSplit(t, text, 2000)
			var got strings.Builder
			for _, piece := range pieces {
				got.WriteString(fencedCode(piece))
			}
			if !strings.HasSuffix(got.String(), code) || len(pieces) > 12 {
				t.Errorf("%d pieces hold %d of 3000 lines as code", len(pieces), strings.Count(got.String(), "x"))
			}
			if letters(strings.Join(pieces, "")) != letters(text) {
				t.Error("text was lost or doubled")
			}
		})
	}
}

func TestSplitByBlockCount(t *testing.T) {
	const section = "## Title\n\nSome words.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
	fits := func(piece string) bool {
		return len(piece) <= 11000 && strings.Count(piece, "## ")+strings.Count(piece, "|---|---|") <= 40
	}
	twenty := strings.TrimSpace(strings.Repeat(section, 20))
	if diff := cmp.Diff([]string{twenty, twenty, twenty}, Split(strings.Repeat(section, 60), fits)); diff != "" {
		t.Errorf("pieces (-want +got):\n%s", diff)
	}
}

func TestSplitPlain(t *testing.T) {
	tests := []struct {
		name  string
		limit int
		text  string
		want  []string
	}{
		{"blank", 2, " \n\t\n ", nil},
		{"lines before spaces", 14, "one two\nsix ten end", []string{"one two\n", "six ten end"}},
		{"spaces", 10, "one two three", []string{"one two ", "three"}},
		{"markup is text", 8, "```\none\ntwo\n```", []string{"```\none\n", "two\n```"}},
		{"a last newline is not left alone", 7, "one two\n", []string{"one ", "two\n"}},
		{"a word as long as a piece", 5, "three six", []string{"three", " six"}},
		{"skin tones", 6, "👍🏽👍🏽", []string{"👍🏽", "👍🏽"}},
		{"nothing fits", 0, "a😀", []string{"a", "😀"}},
		{"more space than a piece holds", 3, "a       b", []string{"a  ", "   ", "  b"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, SplitPlain(test.text, within(test.limit))); diff != "" {
				t.Errorf("pieces (-want +got):\n%s", diff)
			}
		})
	}
}
