package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// rank says how good a place is to end a piece. Higher is better.
type rank uint8

const (
	never rank = iota
	inCluster
	// inMarkup would change what the text on one side means.
	inMarkup
	// inSpan is within a link, an emphasis, a line of code or a table's row.
	inSpan
	inSpanAtSpace
	afterHeading
	inWord
	atWord
	atSentence
	atLine
	atItem
	atBlock
)

// ranks holds, for each offset in a text, the rank of a piece that ends there.
type ranks []rank

// longWord is the most bytes that are always moved on to keep a word whole.
const longWord = 32

// best returns the best end in (from, to], or 0 if there is none. A better rank
// wins only while it leaves the piece reasonably full.
func (r ranks) best(from, to int) int {
	half, eighth := from+(to-from)/2, from+(to-from)/8
	for _, want := range [...]struct {
		rank  rank
		floor int
	}{
		{atBlock, half}, {atItem, half}, {atLine, half}, {atSentence, half},
		{atWord, min(half, to-longWord)}, {inWord, eighth}, {afterHeading, half},
		{inSpanAtSpace, half}, {inSpan, half}, {inMarkup, from}, {inCluster, from},
	} {
		for end := to; end >= want.floor && end > from; end-- {
			if r[end] >= want.rank {
				return end
			}
		}
	}
	return 0
}

// lower caps the ranks strictly between two offsets.
func (r ranks) lower(start, end int, to rank) {
	for i := start + 1; i < end; i++ {
		r[i] = min(r[i], to)
	}
}

// protect marks what lies strictly between two offsets as one span.
func (r ranks) protect(start, end int) {
	for i := start + 1; i < end; i++ {
		switch {
		case r[i] >= atWord:
			r[i] = inSpanAtSpace
		case r[i] == inWord:
			r[i] = inSpan
		}
	}
}

// rankMarkdown ranks the ends of pieces of src, which goes on past its last byte.
func rankMarkdown(src string) ranks {
	r := rankProse(src)
	o := readOutline(src)
	var above line
	for _, l := range o.lines {
		r.rankWithin(o, l)
		if l.empty() || l.block == nil {
			continue
		}
		if above.block != nil {
			r[above.end] = rankBetween(above, l)
		}
		above = l
	}
	for i := 0; i < len(o.lines); i++ {
		first := o.lines[i]
		if !first.isProse() {
			continue
		}
		for i+1 < len(o.lines) && o.lines[i+1].block == first.block && o.lines[i+1].isProse() {
			i++
		}
		r.protectSpans(src, first.content, o.lines[i].end)
	}
	return r
}

func (l line) isProse() bool { return l.in(paragraph) && (l.role == opener || l.role == body) }

// rankProse ranks by words and sentences alone. No piece ends in space.
func rankProse(src string) ranks {
	r := make(ranks, len(src)+1)
	stopped := false // by a full stop, and any closing quotes or markers after it
	for i, g := range gaps(src) {
		stopped = unicode.Is(unicode.Sentence_Terminal, g.before) || stopped && unicode.IsPunct(g.before)
		switch {
		case unicode.IsSpace(g.before):
		case g.joined:
			r[i] = inCluster
		case stopped && (unicode.IsSpace(g.after) || g.before > unicode.MaxLatin1 && !unicode.IsPunct(g.after)):
			r[i] = atSentence
		case unicode.IsSpace(g.after):
			r[i] = atWord
		default:
			r[i] = inWord
		}
	}
	return r
}

// rankWithin lowers the ranks inside a line, as its kind requires.
func (r ranks) rankWithin(o outline, l line) {
	r.lower(l.start, l.content+1, inMarkup)
	switch {
	case l.isProse():
	case l.in(fence) && l.role != body, l.role == tableDelimiter, l.in(rule), l.in(underline):
		r.lower(l.content, l.end, inMarkup)
		return
	default:
		r.protect(l.content, l.end)
	}
	for i := l.content + 1; i < l.end; i++ {
		if r[i] > inMarkup && l.changesIfCut(o.src, i) {
			r[i] = inMarkup
		}
	}
}

// blockStart matches what opens a block at the start of a line, or may once it goes on.
var blockStart = regexp.MustCompile("^(?:>|```|~~~|(?:[-+*_=#`~]+|\\d+[.)]?)$|(?:[-+*_=#]+|\\d+[.)])\\s)")

// changesIfCut reports whether half of l, cut at i, could be taken for markup.
func (l line) changesIfCut(src string, i int) bool {
	const longestMarker = 12
	next := skipSpace(src[:l.end], i)
	if l.in(fence) {
		return src[i-1] == l.block.marker[0] || src[next] == l.block.marker[0]
	}
	return strings.IndexByte(">`~-+*_=#0123456789", src[next]) >= 0 &&
		blockStart.MatchString(src[next:min(next+longestMarker, l.end)])
}

// rankBetween ranks the end of a line, given the next line that has content.
func rankBetween(above, below line) rank {
	switch {
	case above.block == below.block:
		if above.in(fence) && above.role == opener || above.role == tableHeader || above.role == tableDelimiter {
			return inMarkup
		}
		return atLine
	case below.in(underline):
		return inMarkup
	case above.in(heading) || above.in(underline):
		return afterHeading
	case above.block.ancestor(0) != below.block.ancestor(0):
		return atBlock
	case above.block.ancestor(1) != below.block.ancestor(1):
		return atItem
	default:
		return atLine
	}
}

// protectSpans protects the spans of the paragraph src[start:end]. If it is the
// last, then what is open may yet be closed, and is protected too.
func (r ranks) protectSpans(src string, start, end int) {
	in := readInline(src[start:end])
	if end == len(src) {
		in.add(in.unfinished(), end-start)
	}
	// Spans are in the order of their ends, so going backwards visits each byte once.
	done := end
	for _, s := range slices.Backward(in.spans) {
		r.protect(start+s.start, min(start+s.end, done+1))
		done = min(done, start+s.start)
	}
}
