package markdown

import (
	"slices"
	"strings"
)

const (
	// lookahead is how much of the text after a cut is read to tell what it starts with.
	lookahead = 128
	// maxInfo is the longest info string that a fence is opened again with.
	maxInfo = 100
)

// resume works out how the text goes on after a cut between done and rest, in
// pieces of about room bytes. It returns the heads that open again the blocks
// around the cut, fullest first, and what is to follow a head.
func resume(done, rest string, room int) (heads []string, text string) {
	o := readOutline(done + rest[:runeStart(rest, skipSpace(rest, 0)+lookahead)])
	cut := len(done)
	from := func(offset int) string { return rest[offset-cut:] }

	row := strings.Count(done, "\n")
	l := o.lines[row]
	if cut < l.end && l.in(fence) && l.role != closer {
		if l.role == opener {
			rest = strings.TrimLeft(rest, l.block.marker[:1])
			return l.block.fenceHeads("", l.block.margin()), rest
		}
		return l.block.fenceHeads(l.block.info, l.block.margin()+l.block.indent), from(max(cut, l.content))
	}

	// A piece that ends before its fence's closing line has been given its own.
	skipped := slices.IndexFunc(o.lines[row:], func(l line) bool { return l.end > cut && !l.empty() && l.role != closer })
	if skipped < 0 {
		rest = from(len(o.src))
		if last := o.last(); last.role == closer && last.end == len(o.src) {
			rest = strings.TrimLeft(rest, last.block.marker[:1])
		}
		return nil, rest[skipSpace(rest, 0):]
	}
	next := o.lines[row+skipped]
	start := skipSpace(o.src, max(cut, next.content))
	switch b := next.block; {
	case b == nil:
		return nil, from(start)
	case b.kind == fence && next.role == body:
		if start-cut > room/2 { // more blank lines or indentation than a piece should hold
			return b.fenceHeads(b.info, b.margin()), from(start)
		}
		return b.fenceHeads(b.info, ""), from(o.lines[row+1].start)
	case b.parent == nil && b.kind != paragraph && skipped > 0:
		return nil, from(next.start)
	case b.kind == indentedCode:
		return []string{b.markers() + "    "}, from(start)
	case next.role == tableRow:
		header := next.table.header + "\n" + b.margin() + next.table.delimiter + "\n" + b.margin()
		return []string{b.markers() + header, b.markers()}, from(start)
	default:
		return []string{b.markers()}, from(start)
	}
}

// fenceHeads returns the lines that open the fence b again, each followed by margin.
func (b *block) fenceHeads(info, margin string) []string {
	if len(info) > maxInfo {
		info, _, _ = strings.Cut(info, " ")
	}
	if len(info) > maxInfo {
		info = ""
	}
	if strings.HasPrefix(info, "~") {
		info = " " + info
	}
	start := b.markers()
	if b.parent == nil || b.parent.kind != item { // after an item's marker, space would widen the item
		start += b.indent
	}
	return slices.Compact([]string{
		start + b.marker + info + "\n" + margin,
		start + b.marker + "\n" + margin,
		start + b.marker[:3] + "\n" + margin,
	})
}
