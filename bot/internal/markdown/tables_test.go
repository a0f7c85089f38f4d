package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/ast"
)

func TestWithoutTables(t *testing.T) {
	fenced := func(lines ...string) string { return "```\n" + strings.Join(lines, "\n") + "\n```" }
	long := strings.TrimSpace(strings.Repeat("word ", 14))
	for _, test := range []struct{ name, src, want string }{
		{
			"alignment", "Stock:\n| Item | Qty | State |\n|:--|--:|:-:|\n| apples | 7 | ok |\n| fig | 1200 | x |\n\nDone.",
			"Stock:\n" + fenced("Item     Qty  State", "------  ----  -----", "apples     7   ok", "fig     1200    x") + "\n\nDone.",
		},
		{
			"wide characters", "a | b\n-|-\n漢字 | 1\ne\u0301 | 2\n👨‍👩‍👧 | 3\n⚠️ | 4\n",
			fenced("a     b", "----  -", "漢字  1", "e\u0301     2", "👨‍👩‍👧    3", "⚠️    4") + "\n",
		},
		{
			"markup", "| **a** | b |\n|-|-|\n| `x\\|*y*` | \\*&amp;<br>a_b |",
			fenced("a      b", "-----  ------", "x|*y*  *& a_b"),
		},
		{"ragged rows", "|a|b|\n|-|-|\n|1\n|2|3|4|", fenced("a  b", "-  -  -", "1", "2  3  4")},
		{"no header", "| | |\n|-|-|\n|1|2|", fenced("1  2")},
		{"no rows yet", "|a|b|\n|-|-|\n|", fenced("a  b", "-  -")},
		{"an address in code", "|a|\n|-|\n|`s3://b`|", fenced("a", "------", "s3://b")},
		{"in a quote", "> |a|\n> |-|\n|1|\n\nb", "> ```\n> a\n> -\n> 1\n> ```\n\nb"},
		{"opening an item", "1. |a|\n   |-|\n   |1|\n2. b", "1. ```\n   a\n   -\n   1\n   ```\n2. b"},
		{
			"links", "| Name | *Page* |\n|-|-|\n| **Ana** | [home](http://a.test) |\n| | http://b.test | more |",
			"- **Name:** **Ana** · *Page*: [home](http://a.test)\n- *Page*: http://b.test · more",
		},
		{"wide, in an item", "- x\n\n  |a|b|\n  |-|-|\n  |1|" + long + "|\n  |2|", "- x\n\n  - **a:** 1 · **b:** " + long + "\n  - **a:** 2"},
		{"a fence in a cell", "|a|\n|-|\n|x ```|", "- **a:** x ```"},
		{"an empty column", "|a|b|\n|-|-|\n|" + long + "||", "- a · b\n- **a:** " + long},
		{"a long header", "|" + long + "|\n|-|\n|1|", "- " + long + "\n- **word word word word word word…:** 1"},
		{"markers in cells", "| |b|\n|-|-|\n|# x|" + long + "|\n|1. y|\n|--|", "- \\# x · **b:** " + long + "\n- 1\\. y\n- \\--"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, WithoutTables(test.src)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWithoutTablesLeavesOtherText(t *testing.T) {
	for _, src := range []string{
		"", "a | b - c", "|a|b|\n", "|a|b|\n|-", "a | b\n---\n", "```\n|a|\n|-|\n```", "> ~~~\n> |a|\n> |-|", "    |a|\n    |-|",
	} {
		if got := WithoutTables(src); got != src {
			t.Errorf("%q became %q", src, got)
		}
	}
	if n := testing.AllocsPerRun(1, func() { WithoutTables("- no\n- pipes") }); n > 0 {
		t.Errorf("text without a pipe cost %v allocations", n)
	}
}

func (a *author) table() string {
	columns := 1 + a.IntN(6)
	row := func(cell func() string) string { return "| " + a.some(columns, " | ", cell) + " |" }
	rows := a.some(6, "\n", func() string { return row(a.phrase) })
	return strings.Repeat("| h ", columns) + "|\n" + strings.Repeat(a.pick("|-", "|:-:", "|--:"), columns) + "|\n" + rows
}

// quoteDepths gives, for each numbered word in order, how many quotes are around it.
func quoteDepths(src string) (depths []int) {
	walk(src, func(node ast.Node) {
		if node.Type() != ast.TypeBlock {
			return
		}
		depth := 0
		for around := node; around != nil; around = around.Parent() {
			if around.Kind() == ast.KindBlockquote {
				depth++
			}
		}
		for range numberedWord.FindAll(node.Lines().Value([]byte(src)), -1) {
			depths = append(depths, depth)
		}
	})
	return depths
}

func TestWithoutTablesKeepsEveryCellOfEveryFrame(t *testing.T) {
	for seed := range 200 {
		a := newAuthor(seed)
		src := a.some(3, "\n\n", func() string {
			marker := a.pick("", "> ", "* ", "> 1. ", "10) > ")
			margin := strings.NewReplacer("*", " ", "1.", "  ", "10)", "   ").Replace(marker)
			return a.block(0) + "\n\n" + marker + strings.ReplaceAll(a.table(), "\n", "\n"+margin)
		})
		for _, frame := range []string{src, Heal(src[:runeStart(src, a.IntN(len(src)))])} {
			got := WithoutTables(frame)
			switch {
			case !slices.Equal(numberedWord.FindAllString(got, -1), numberedWord.FindAllString(frame, -1)):
				t.Fatalf("seed %d: the words of\n%s\nare not those of\n%s", seed, got, frame)
			case !slices.Equal(quoteDepths(got), quoteDepths(frame)), census(got)["Link"] != census(frame)["Link"]:
				t.Fatalf("seed %d: the quotes or links of\n%s\nare not those of\n%s", seed, got, frame)
			case census(got)["TableRow"] > 0, endsInFence(got):
				t.Fatalf("seed %d: a table or an open fence is left in\n%s", seed, got)
			}
		}
	}
}

func TestWithoutTablesAnyText(t *testing.T) {
	for seed := range 1500 {
		a := newAuthor(seed)
		src := a.noise() + "|word|\n|-|-|\n" + a.noise()
		got := WithoutTables(src)
		if strings.Count(got, "word") < strings.Count(src, "word") || endsInFence(got) && !endsInFence(src) {
			t.Fatalf("a word is lost or a fence left open: %q became %q", src, got)
		}
	}
}

func TestWithoutTablesGrowsInProportion(t *testing.T) {
	for name, src := range largeTexts(32 << 10) {
		if got := WithoutTables(src); len(got) > maxColumns*len(src) {
			t.Errorf("%s: %d bytes became %d", name, len(src), len(got))
		}
	}
}

func BenchmarkWithoutTables(b *testing.B) { benchmark(b, func(src string) { WithoutTables(src) }) }
