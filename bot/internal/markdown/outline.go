package markdown

import (
	"strings"

	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// outline is a text's block structure, line by line.
type outline struct {
	src   string
	lines []line
}

// line is one line of an outline. Its content, src[content:end], leaves out the
// markers of the quotes and lists around it, and space at both ends.
type line struct {
	start, content, end int
	// block is the innermost block. It may be nil for a blank line.
	block *block
	role  role
	// table is set on a table's delimiter and rows.
	table *table
}

func (l line) empty() bool { return l.content >= l.end }

func (l line) in(k kind) bool { return l.block != nil && l.block.kind == k }

// role is what a line does in its block.
type role uint8

const (
	body role = iota
	opener
	closer
	tableHeader
	tableDelimiter
	tableRow
)

// table holds the two lines that open a table.
type table struct{ header, delimiter string }

func readOutline(src string) outline {
	o := outline{src: src, lines: make([]line, 0, strings.Count(src, "\n")+1)}
	start := 0
	for content := range strings.Lines(src) {
		o.lines = append(o.lines, line{start: start, content: start, end: start + len(trimEnd(content))})
		start += len(content)
	}
	readBlocks(src, o.lines)
	for i := range o.lines {
		l := &o.lines[i]
		l.content = skipSpace(src[:l.end], min(l.content, l.end))
	}
	o.findTables()
	return o
}

func (o outline) content(l line) string { return o.src[l.content:l.end] }

func (o outline) last() line { return o.lines[len(o.lines)-1] }

// findTables marks the tables within paragraphs. A delimiter that is not whole
// yet gets its role, but no table.
func (o outline) findTables() {
	for i := 1; i < len(o.lines); i++ {
		above, l := &o.lines[i-1], &o.lines[i]
		switch {
		case !l.in(paragraph) || l.block != above.block:
		case above.table != nil:
			l.role, l.table = tableRow, above.table
		case above.role != tableDelimiter && strings.Contains(o.content(*above), "|") && strings.Trim(o.content(*l), "|:- \t") == "":
			above.role, l.role = tableHeader, tableDelimiter
			l.table = readTable(o.content(*above), o.content(*l))
		}
	}
}

// tableParser is only ever shown two lines: goldmark pads every row to the
// header's width, which is quadratic over a whole table.
var tableParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)),
)

// readTable returns nil unless the two lines open a table.
func readTable(header, delimiter string) *table {
	document := tableParser.Parse(text.NewReader([]byte(header + "\n" + delimiter)))
	if _, ok := document.FirstChild().(*tableast.Table); !ok {
		return nil
	}
	return &table{header, delimiter}
}

// openFence returns the fence that the text ends in, or nil.
func (o outline) openFence() *block {
	if l := o.last(); l.in(fence) && l.role != closer {
		return l.block
	}
	return nil
}

// endsInHalfCloser reports whether the last line may yet grow into the line
// that closes the open fence.
func (o outline) endsInHalfCloser() bool {
	l, open := o.last(), o.openFence()
	return open != nil && l.role == body && !strings.HasSuffix(o.src, "\n") && strings.HasPrefix(open.marker, o.content(l))
}

// closeFence returns src with a fence that it ends in closed.
func closeFence(src string) string {
	if !strings.Contains(src, "```") && !strings.Contains(src, "~~~") {
		return src
	}
	open := readOutline(src).openFence()
	if open == nil {
		return src
	}
	return strings.TrimSuffix(src, "\n") + "\n" + open.margin() + open.indent + open.marker
}
