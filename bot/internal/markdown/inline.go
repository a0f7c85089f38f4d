package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// inline is the spans of one paragraph, heading or cell, whose end may not have
// been written yet. goldmark's own pass over spans is quadratic on hostile text
// and forgets what was left open, so this one borrows only its rules for emphasis.
type inline struct {
	src string
	// spans are the finished links, code spans, emphases and escapes.
	spans []span
	// emphases holds the unmatched openers, for each of emphasisMarkers.
	emphases [len(emphasisMarkers)][]emphasis
	// brackets holds the start of each link label that is still open.
	brackets []int
	// openCode is the backticks of a code span that runs to the end, if any.
	openCode span
	// openLink is the bracketed label of a link whose target runs to the end, if any.
	openLink span
}

// span is a range of bytes. The zero span means none.
type span struct{ start, end int }

// emphasis is a run of markers that may open emphasis or strikethrough.
type emphasis struct {
	start int
	*parser.Delimiter
}

const emphasisMarkers = "*_~"

func readInline(src string) *inline {
	in := &inline{src: src}
	source := []byte(src)
	for i := 0; i < len(src); {
		switch src[i] {
		case '\\':
			i = in.escape(i)
		case '`':
			i = in.code(i)
		case '*', '_', '~':
			i = in.markers(source, i)
		case '[':
			in.brackets = append(in.brackets, i)
			i++
		case ']':
			i = in.link(i)
		case 'h', 'w':
			i = in.address(i)
		default:
			i++
		}
	}
	return in
}

// add records a finished span and returns its end.
func (in *inline) add(start, end int) int {
	in.spans = append(in.spans, span{start, end})
	return end
}

func (in *inline) escape(i int) int {
	if i+1 < len(in.src) && util.IsPunct(in.src[i+1]) {
		return in.add(i, i+2)
	}
	return i + 1
}

func (in *inline) code(start int) int {
	length := runLength(in.src, start)
	content := start + length
	for i := content; i < len(in.src); i++ {
		if in.src[i] != '`' {
			continue
		}
		run := runLength(in.src, i)
		if i += run; run == length {
			return in.add(start, i)
		}
	}
	if length == 1 && skipSpace(in.src, content) > content {
		return content // a backtick on its own, as a character
	}
	in.openCode = span{start, content}
	return len(in.src)
}

func (in *inline) markers(source []byte, start int) int {
	before := ' '
	if start > 0 {
		before, _ = utf8.DecodeLastRune(source[:start])
	}
	run := parser.ScanDelimiter(source[start:], before, 1, anyMarker{})
	end := start + run.Length
	if run.Char == '~' && run.Length != 2 {
		return end
	}
	open := &in.emphases[strings.IndexByte(emphasisMarkers, run.Char)]
	for run.CanClose && run.Length > 0 && len(*open) > 0 {
		top := (*open)[len(*open)-1]
		used := top.CalcComsumption(run)
		if used == 0 {
			break
		}
		top.Length -= used
		run.Length -= used
		in.add(top.start, end-run.Length)
		in.dropOpeners(top.start + top.Length)
	}
	if run.CanOpen && run.Length > 0 {
		*open = append(*open, emphasis{end - run.Length, run})
	}
	return end
}

// dropOpeners forgets the openers from an offset on, which nothing can match now.
func (in *inline) dropOpeners(from int) {
	for i, open := range in.emphases {
		for len(open) > 0 && open[len(open)-1].start >= from {
			open = open[:len(open)-1]
		}
		in.emphases[i] = open
	}
}

// linkTarget matches a link's target and title, whole (group 1) or as far as the text goes.
var linkTarget = regexp.MustCompile(`^\((?:<[^<>\n]*(?:>|$)|(?:[^\s()]|\([^\s()]*(?:\)|$))*)` +
	`(?:\s+(?:"[^"]*(?:"|$)|'[^']*(?:'|$))?)?(?:(\))|$)`)

func (in *inline) link(bracket int) int {
	end := bracket + 1
	if len(in.brackets) == 0 {
		return end
	}
	start := in.brackets[len(in.brackets)-1]
	in.brackets = in.brackets[:len(in.brackets)-1]
	if start > 0 && in.src[start-1] == '!' {
		start--
	}
	if !strings.HasPrefix(in.src[end:], "(") {
		return in.add(start, end)
	}
	switch target := linkTarget.FindStringSubmatch(in.src[end:]); {
	case target == nil:
		return in.add(start, end)
	case target[1] == "":
		in.openLink = span{start, end}
		return len(in.src)
	default:
		in.dropOpeners(start)
		return in.add(start, end+len(target[0]))
	}
}

// address reads a bare web address, within which markers are only characters.
func (in *inline) address(start int) int {
	rest := in.src[start:]
	isAddress := strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "www.")
	if !isAddress || afterWord(in.src, start) {
		return start + 1
	}
	if end := strings.IndexFunc(rest, endsAddress); end >= 0 {
		rest = rest[:end]
	}
	return in.add(start, start+len(strings.TrimRight(rest, emphasisMarkers+`.,:;!?)"'`)))
}

func endsAddress(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("<>[]`\\", r) }

// openEmphases returns, outermost first, the openers that look meant: not those
// of 2*3 or *.go.
func (in *inline) openEmphases() []emphasis {
	open := slices.DeleteFunc(slices.Concat(in.emphases[:]...), func(e emphasis) bool {
		next := in.src[e.start+e.Length]
		return afterWord(in.src, e.start) || e.OriginalLength == 1 && strings.IndexByte(".,:;/)]", next) >= 0
	})
	slices.SortFunc(open, func(a, b emphasis) int { return cmp.Compare(a.start, b.start) })
	return open
}

// unfinished returns where the first span that is still open starts, or len(src).
func (in *inline) unfinished() int {
	first := len(in.src)
	if open := in.openEmphases(); len(open) > 0 {
		first = open[0].start
	}
	if len(in.brackets) > 0 {
		first = min(first, in.brackets[0])
	}
	for _, open := range []span{in.openCode, in.openLink} {
		if open != (span{}) {
			first = min(first, open.start)
		}
	}
	return first
}

// anyMarker lets goldmark judge a run of any marker.
type anyMarker struct{}

func (anyMarker) IsDelimiter(byte) bool                     { return true }
func (anyMarker) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (anyMarker) OnMatch(int) ast.Node                      { return nil }
