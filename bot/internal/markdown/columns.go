package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/width"
)

const (
	// maxColumns is the widest that a code block can be without wrapping.
	maxColumns = 60
	// maxCell bounds the bytes of a cell that goldmark is shown, since its pass over
	// spans is quadratic. No longer cell is narrow.
	maxCell = 4 * maxColumns

	gutter    = "  "
	codeFence = "```"
)

// asColumns lays a table out as the lines of a code fence, unless it is too wide
// for that or holds what a fence cannot show.
func asColumns(header, delimiters []string, rows [][]string) (lines []string, ok bool) {
	var widths []int
	total := -len(gutter)
	plainRows := make([][]string, 0, 1+len(rows))
	for _, row := range slices.Concat([][]string{header}, rows) {
		var plainRow []string
		for i, cell := range row {
			if len(cell) > maxCell {
				return nil, false
			}
			if i == len(widths) {
				widths, total = append(widths, 0), total+len(gutter)
			}
			plain, linked := plainText(cell)
			wider := max(displayWidth(plain)-widths[i], 0)
			widths[i], total = widths[i]+wider, total+wider
			if linked || total > maxColumns || strings.Contains(plain, codeFence) {
				return nil, false
			}
			plainRow = append(plainRow, plain)
		}
		plainRows = append(plainRows, plainRow)
	}

	lines = []string{codeFence}
	if len(header) > 0 {
		rule := make([]string, len(widths))
		for i, n := range widths {
			rule[i] = strings.Repeat("-", n)
		}
		lines = append(lines, align(plainRows[0], widths, delimiters), align(rule, widths, nil))
	}
	for _, row := range plainRows[1:] {
		lines = append(lines, align(row, widths, delimiters))
	}
	return append(lines, codeFence), true
}

// align pads each cell to its column's width, on the side that its delimiter asks for.
func align(row []string, widths []int, delimiters []string) string {
	var out strings.Builder
	for i, cell := range row {
		spare, left := widths[i]-displayWidth(cell), 0
		if i < len(delimiters) && strings.HasSuffix(delimiters[i], ":") {
			left = spare
			if strings.HasPrefix(delimiters[i], ":") {
				left /= 2
			}
		}
		out.WriteString(strings.Repeat(" ", left) + cell + strings.Repeat(" ", spare-left) + gutter)
	}
	return trimEnd(out.String())
}

// displayWidth counts the columns that text takes in a fixed-width font.
func displayWidth(s string) int {
	const asEmoji = '\ufe0f'
	total, last, before := 0, 0, rune(0)
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case r == asEmoji && last == 1:
			total, last = total+1, 2
		case before == zeroWidthJoiner, extends(r), unicode.Is(unicode.Cf, r):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			total, last = total+2, 2
		default:
			total, last = total+1, 1
		}
		before = r
	}
	return total
}

// cellParser reads spans only, and knows no HTML.
var cellParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 1),
		util.Prioritized(parser.NewLinkParser(), 2),
		util.Prioritized(parser.NewEmphasisParser(), 3),
		util.Prioritized(extension.NewStrikethroughParser(), 4),
	),
)

// plainText returns what a reader sees of a cell, and whether they could follow a link in it.
func plainText(cell string) (plain string, linked bool) {
	if !strings.ContainsAny(cell, "*_~`[\\&\t") {
		return cell, strings.Contains(cell, "://")
	}
	source := []byte(cell)
	var out strings.Builder
	_ = ast.Walk(cellParser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Link, *ast.Image:
			linked = true
		case *ast.Text:
			value := node.Value(source)
			if !node.IsRaw() {
				linked = linked || strings.Contains(string(value), "://")
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			if entering {
				out.Write(value)
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(out.String()), " "), linked
}
