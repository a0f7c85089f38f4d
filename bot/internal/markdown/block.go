package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxDepth bounds the nesting of quotes, lists and items, in which goldmark is
// quadratic. Markers that would nest deeper are read as text.
const maxDepth = 16

// block is a Markdown block, with what it takes to open it again.
type block struct {
	kind   kind
	parent *block
	depth  int
	// indent is the space before the marker.
	indent string
	// marker is an item's bullet or number, or a fence's backticks or tildes.
	marker string
	// info is a fence's info string.
	info string
	// width is how far an item indents its content.
	width int
	// number is what an item of an ordered list is shown as.
	number int
}

type kind uint8

const (
	paragraph kind = iota
	heading
	underline
	rule
	indentedCode
	fence
	quote
	list
	item
)

// ancestor returns the block at a depth that holds b, or b if it is no deeper.
func (b *block) ancestor(depth int) *block {
	for b.depth > depth {
		b = b.parent
	}
	return b
}

// margin returns what precedes a further line of b.
func (b *block) margin() string {
	switch around := b.parent; {
	case around == nil:
		return ""
	case around.kind == quote:
		return around.margin() + "> "
	default:
		return around.margin() + strings.Repeat(" ", around.width)
	}
}

// markers returns what opens, on one line, all the quotes and items around b.
// Each item keeps its width, so that the lines below still belong to it.
func (b *block) markers() string {
	around := b.parent
	switch {
	case around == nil:
		return ""
	case around.kind == quote:
		return around.markers() + "> "
	case around.kind == list:
		return around.markers()
	}
	marker := around.shownMarker(b.kind == fence)
	if around.depth == 1 {
		marker = around.indent + marker
	}
	const maxPadding = 4 // any more would start indented code
	return around.markers() + marker + strings.Repeat(" ", min(max(around.width-len(marker), 1), maxPadding))
}

// shownMarker returns an item's marker, with its true number where the author
// numbered every item 1 or 0. With keepWidth, that number must be no wider.
func (b *block) shownMarker(keepWidth bool) string {
	digits, delimiter := b.marker[:len(b.marker)-1], b.marker[len(b.marker)-1:]
	if digits != "0" && digits != "1" || keepWidth && b.number > 9 {
		return b.marker
	}
	return strconv.Itoa(b.number) + delimiter
}

// blockParser reads blocks only. It knows no HTML, which a chat shows as text.
var blockParser = parser.NewParser(parser.WithBlockParsers(
	util.Prioritized(recorder{parser.NewSetextHeadingParser(), underline}, 1),
	util.Prioritized(recorder{parser.NewThematicBreakParser(), rule}, 2),
	util.Prioritized(recorder{parser.NewListParser(), list}, 3),
	util.Prioritized(recorder{parser.NewListItemParser(), item}, 4),
	util.Prioritized(recorder{parser.NewCodeBlockParser(), indentedCode}, 5),
	util.Prioritized(recorder{parser.NewATXHeadingParser(), heading}, 6),
	util.Prioritized(recorder{parser.NewFencedCodeBlockParser(), fence}, 7),
	util.Prioritized(recorder{parser.NewBlockquoteParser(), quote}, 8),
	util.Prioritized(recorder{parser.NewParagraphParser(), paragraph}, 9),
))

// readBlocks gives each of src's lines its block and the start of its content.
func readBlocks(src string, lines []line) {
	pc := parser.NewContext()
	pc.Set(recordKey, &record{lines: lines, blocks: map[ast.Node]*block{}})
	blockParser.Parse(sparseReader{text.NewReader([]byte(src))}, parser.WithContext(pc))
}

// sparseReader passes over all but the first of a run of blank lines, for each
// of which goldmark would visit every open block. It always stops at the last line.
type sparseReader struct{ text.Reader }

func (r sparseReader) AdvanceLine() {
	source := r.Source()
	r.Reader.AdvanceLine()
	_, at := r.Position()
	above := bytes.TrimRight(source[:max(at.Start-1, 0)], " \t\r")
	if !bytes.HasSuffix(above, []byte("\n")) {
		return
	}
	for at.Stop < len(source) && util.IsBlank(source[at.Start:at.Stop]) {
		r.Reader.AdvanceLine()
		_, at = r.Position()
	}
}

// record is what the recorders of one parse share.
type record struct {
	lines  []line
	blocks map[ast.Node]*block
}

var recordKey = parser.NewContextKey()

// recorder notes the lines that one of goldmark's block parsers takes. The tree
// that goldmark returns keeps no markers, and does not say if a fence was closed.
type recorder struct {
	parser.BlockParser
	kind kind
}

func (r recorder) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	rec := pc.Get(recordKey).(*record)
	around, depth := rec.blocks[parent], 0
	if around != nil {
		depth = around.depth + 1
	}
	if depth >= maxDepth && (r.kind == quote || r.kind == list) {
		return nil, parser.NoChildren
	}
	row, at := reader.Position()
	source, _ := reader.PeekLine()
	node, state := r.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return nil, state
	}

	b := &block{kind: r.kind, parent: around, depth: depth}
	b.describe(node, parent, source)
	rec.blocks[node] = b
	l := &rec.lines[row]
	l.block, l.role, l.content = b, opener, at.Start
	if r.kind == quote {
		_, at = reader.Position()
		l.content = at.Start
	}
	return node, state
}

func (r recorder) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	row, at := reader.Position()
	state := r.BlockParser.Continue(node, reader, pc)
	rec := pc.Get(recordKey).(*record)
	if r.kind == quote {
		_, at = reader.Position()
	}
	if continues := state&parser.Continue != 0; continues || r.kind == fence {
		l := &rec.lines[row]
		l.block, l.content = rec.blocks[node], at.Start
		if !continues {
			l.role = closer
		}
	}
	return state
}

// describe reads an item's or a fence's marker from the line that opened it.
func (b *block) describe(node, parent ast.Node, source []byte) {
	if b.kind != item && b.kind != fence {
		return
	}
	marked := bytes.TrimLeft(source, " \t")
	b.indent = strings.Repeat(" ", len(source)-len(marked))
	if b.kind == fence {
		info := bytes.TrimLeft(marked, string(marked[:1]))
		b.marker, b.info = string(marked[:len(marked)-len(info)]), string(bytes.TrimSpace(info))
		return
	}
	b.marker = string(marked[:bytes.IndexAny(marked, "-+*.)")+1])
	b.width = node.(*ast.ListItem).Offset
	b.number = parent.(*ast.List).Start + parent.ChildCount()
}
