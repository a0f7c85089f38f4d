package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// walk visits src as stock goldmark reads it, with HTML as text.
func walk(src string, visit func(ast.Node)) {
	source := []byte(strings.ReplaceAll(src, "<", "("))
	_ = ast.Walk(reference.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

var reference = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

func fencedCode(src string) string {
	var code strings.Builder
	walk(src, func(node ast.Node) {
		if node.Kind() == ast.KindFencedCodeBlock {
			code.Write(node.Lines().Value([]byte(src)))
		}
	})
	return code.String()
}

// endsInFence reports whether a further line would be taken for code.
func endsInFence(src string) bool {
	return strings.HasSuffix(fencedCode(src+"\nsentinel"), "sentinel\n")
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, s)
}

// checkSplit checks what holds for any text and limit, and returns the pieces.
func checkSplit(t *testing.T, src string, limit int) []string {
	t.Helper()
	pieces := Split(src, within(limit))
	for i, piece := range pieces {
		if units(piece) > limit && utf8.RuneCountInString(piece) > 1 || !utf8.ValidString(piece) || strings.TrimSpace(piece) == "" {
			t.Fatalf("limit %d, text %q: piece %d is too long, invalid or blank: %q", limit, src, i, piece)
		}
		if i < len(pieces)-1 && endsInFence(piece) {
			t.Fatalf("limit %d, text %q: piece %d leaves a fence open: %q", limit, src, i, piece)
		}
	}
	got := letters(strings.Join(pieces, ""))
	for _, r := range letters(src) {
		var found bool
		if _, got, found = strings.Cut(got, string(r)); !found {
			t.Fatalf("limit %d, text %q: %q is lost from %q", limit, src, r, pieces)
		}
	}
	return pieces
}

func checkSplitPlain(t *testing.T, src string, limit int) {
	t.Helper()
	pieces := SplitPlain(src, within(limit))
	if strings.TrimSpace(src) != "" && strings.Join(pieces, "") != src {
		t.Fatalf("limit %d: %q is not %q", limit, pieces, src)
	}
	longestSpace := 0
	for _, space := range strings.FieldsFunc(src, func(r rune) bool { return !unicode.IsSpace(r) }) {
		longestSpace = max(longestSpace, len(space))
	}
	for _, piece := range pieces {
		if units(piece) > limit && utf8.RuneCountInString(piece) > 1 || utf8.ValidString(src) && !utf8.ValidString(piece) ||
			strings.TrimSpace(piece) == "" && limit > 2*longestSpace+4 {
			t.Fatalf("limit %d, text %q: a piece is too long, invalid or blank: %q", limit, src, piece)
		}
	}
}

// author writes well-formed Markdown in which every word differs: w1, w2 and so
// on, or c3 in code. What Split may repeat, such as a header, has no such word.
type author struct {
	*rand.Rand
	words int
}

var numberedWord = regexp.MustCompile(`[wc]\d+`)

func newAuthor(seed int) *author { return &author{Rand: rand.New(rand.NewPCG(uint64(seed), 1))} }

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) some(most int, separator string, part func() string) string {
	parts := make([]string, 1+a.IntN(most))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (a *author) fill(form string) string {
	a.words++
	return fmt.Sprintf(form, a.words)
}

func (a *author) phrase() string {
	return a.fill(a.pick("w%d", "w%d", "w%d,", "w%d.", "**w%d a b**", "_w%d a_", "`w%d a`", "[w%d a](http://a.test)", "w%d 👨‍👩‍👧", "w%d 漢字。"))
}

func (a *author) block(depth int) string {
	switch kind := a.IntN(8 - min(depth, 2)/2*2); kind {
	case 0:
		return "## " + a.phrase()
	case 1, 2:
		marker := a.pick("```", "````", "~~~")
		code := a.some(15, "\n", func() string { return a.fill(a.pick("c%d", "  c%d()", "c%d\n", "# c%d *", "``c%d")) })
		return marker + a.pick("", "go") + "\n" + code + "\n" + marker
	case 3:
		return "| a | b |\n|---|---|\n" + a.some(12, "\n", func() string { return a.fill("| w%d | x |") })
	case 6:
		return "> " + strings.ReplaceAll(a.blocks(2, depth+1), "\n", "\n> ")
	case 7:
		marker := a.pick("- ", "* ", "2. ", "10) ")
		return a.some(4, "\n", func() string {
			content := a.phrase() + "\n\n" + a.block(depth+1)
			return marker + strings.ReplaceAll(content, "\n", "\n"+strings.Repeat(" ", len(marker)))
		})
	default:
		return a.some(3, "\n", func() string { return a.some(15, " ", a.phrase) })
	}
}

func (a *author) blocks(most, depth int) string {
	return a.some(most, "\n\n", func() string { return a.block(depth) })
}

func (a *author) noise() string {
	return a.some(80, "", func() string {
		return a.pick("\n", "\n", "\n\n", "\r\n", " ", "    ", "\t", "\u00a0", "```", "~~~", "`", "> ", "- ", "1. ", "#", "|", "|-|", "=",
			"*", "**", "_", "[", "](", ")", "\\", "word", "é", "😀", "\u200d", "\xff", "http://")
	})
}

// census counts the spans and rows that a reader would see.
func census(pieces ...string) map[string]int {
	counts := map[string]int{}
	for _, piece := range pieces {
		walk(piece, func(node ast.Node) {
			if kind := node.Kind().String(); slices.Contains([]string{"Link", "Emphasis", "CodeSpan", "TableRow", "Heading", "CodeBlock"}, kind) {
				counts[kind]++
			}
		})
	}
	return counts
}

func TestSplitKeepsMeaning(t *testing.T) {
	for seed := range 300 {
		a := newAuthor(seed)
		src, limit := a.blocks(8, 0), 100+a.IntN(300)
		pieces := checkSplit(t, src, limit)
		joined, code := strings.Join(pieces, "\n"), ""
		for _, piece := range pieces {
			code += fencedCode(piece + "\n")
		}
		diff := cmp.Diff(numberedWord.FindAllString(src, -1), numberedWord.FindAllString(joined, -1)) +
			cmp.Diff(strings.Fields(fencedCode(src)), strings.Fields(code)) +
			cmp.Diff(census(src), census(pieces...))
		if diff != "" {
			t.Fatalf("seed %d, limit %d (-want +got):\n%s\n%q", seed, limit, diff, pieces)
		}
		if endsInFence(pieces[len(pieces)-1]) || len(pieces) > 2*units(src)/limit+1 {
			t.Fatalf("seed %d, limit %d: too many pieces, or the last is open: %q", seed, limit, pieces)
		}
	}
}

func TestSplitAnyText(t *testing.T) {
	for seed := range 1500 {
		a := newAuthor(seed)
		src, limit := a.noise(), a.IntN(60)
		checkSplit(t, src, limit)
		checkSplitPlain(t, src, limit)
	}
}

func TestCutsAreStable(t *testing.T) {
	for name, split := range map[string]func(string, func(string) bool) []string{
		"Split":      Split,
		"SplitPlain": SplitPlain,
		"Heal, then Split": func(frame string, fits func(string) bool) []string {
			return Split(Heal(frame), fits)
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range 8 {
				a := newAuthor(seed)
				src, fits := a.blocks(6, 0), within(100+a.IntN(200))
				src = src[:runeStart(src, 700)]
				final := split(src, fits)
				for end := range src {
					pieces := split(src[:end], fits)
					if frozen := len(pieces) - 1; frozen > 0 && (frozen > len(final) || !slices.Equal(pieces[:frozen], final[:frozen])) {
						t.Fatalf("seed %d: %q\nbecame %q", seed, pieces, final[:min(frozen, len(final))])
					}
				}
			}
		})
	}
}

func FuzzSplit(f *testing.F) {
	for _, reply := range replies {
		f.Add(reply, uint8(40))
	}
	f.Fuzz(func(t *testing.T, src string, limit uint8) {
		checkSplit(t, src, int(limit))
		checkSplitPlain(t, src, int(limit))
	})
}
