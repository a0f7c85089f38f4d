package documents

import (
	"math"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/bobbin/bobbin/bot/collections"
)

// matrix is a PDF transformation: a, b, c, d and the offsets e, f.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func (m matrix) times(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) moved(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y}.times(m) }

// pen follows a page's drawing. A PDF only places glyphs, so the gaps between them say
// where words, lines and paragraphs end. The library's plain text has no such gaps, and
// its placed text looks a font up again for each glyph, which takes half a second a page.
type pen struct {
	text  *strings.Builder
	fonts func(name string) *font
	graphics
	saved    []graphics
	line, at matrix
	// end is where the last glyph ended on the page, if there was one.
	end   matrix
	begun bool
}

// graphics is the state that a page can save and restore.
type graphics struct {
	page                                      matrix
	font                                      *font
	size, leading, letterSpacing, wordSpacing float64
}

// writePage writes a page's text. Known fonts are kept by their definition.
func writePage(text *strings.Builder, contents, fonts pdf.Value, known map[string]*font) {
	named := map[string]*font{}
	p := pen{text: text, graphics: graphics{page: identity}, line: identity, at: identity, fonts: func(name string) *font {
		if named[name] == nil {
			defined := pdf.Font{V: fonts.Key(name)}
			definition := defined.V.String()
			if known[definition] == nil {
				known[definition] = newFont(defined)
			}
			named[name] = known[definition]
		}
		return named[name]
	}}
	pdf.Interpret(contents, func(stack *pdf.Stack, operator string) {
		args := make([]pdf.Value, stack.Len())
		for i := range args {
			args[len(args)-1-i] = stack.Pop()
		}
		if text.Len() <= collections.MaxSize {
			p.do(operator, args)
		}
	})
}

func (p *pen) do(operator string, args []pdf.Value) {
	var n matrix
	for i := range min(len(args), len(n)) {
		n[i] = args[i].Float64()
	}
	switch operator {
	case "q":
		p.saved = append(p.saved, p.graphics)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.graphics, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.page = n.times(p.page)
	case "Tf":
		p.font, p.size = p.fonts(args[0].Name()), n[1]
	case "TL":
		p.leading = n[0]
	case "Tc":
		p.letterSpacing = n[0]
	case "Tw":
		p.wordSpacing = n[0]
	case "BT":
		p.beginLine(identity)
	case "Tm":
		p.beginLine(n)
	case "TD":
		p.leading = -n[1]
		fallthrough
	case "Td":
		p.beginLine(p.line.moved(n[0], n[1]))
	case "T*":
		p.beginLine(p.line.moved(0, -p.leading))
	case "'", `"`:
		p.beginLine(p.line.moved(0, -p.leading))
		fallthrough
	case "Tj":
		p.show(args[len(args)-1].RawString())
	case "TJ":
		for i := range args[0].Len() {
			item := args[0].Index(i)
			p.at = p.at.moved(-item.Float64()/1000*p.size, 0)
			p.show(item.RawString())
		}
	}
}

func (p *pen) beginLine(at matrix) { p.line, p.at = at, at }

func (p *pen) show(codes string) {
	if codes == "" || p.font == nil {
		return
	}
	words := strings.ReplaceAll(p.font.encoding.Decode(codes), "\x00", "")
	gap := p.gap()
	if gap != " " || !strings.HasPrefix(words, " ") && !strings.HasSuffix(p.text.String(), " ") {
		p.text.WriteString(gap)
	}
	p.text.WriteString(words)
	width, glyphs := p.font.measure(codes)
	p.at = p.at.moved(width/1000*p.size+float64(glyphs)*p.letterSpacing+float64(strings.Count(words, " "))*p.wordSpacing, 0)
	p.end, p.begun = p.at.times(p.page), true
}

// gap is the space that stands for the way from the last glyph to the next.
func (p *pen) gap() string {
	next := p.at.times(p.page)
	// The way is measured along and across the line, in multiples of the font's size.
	x, y, unit := next[4]-p.end[4], next[5]-p.end[5], (next[0]*next[0]+next[1]*next[1])*math.Abs(p.size)
	along, across := (x*next[0]+y*next[1])/unit, math.Abs(y*next[0]-x*next[1])/unit
	switch {
	case !p.begun || across > 1.8:
		return "\n\n"
	case across > 0.5:
		return "\n"
	case along > 0.15 || along < -1:
		return " "
	default:
		return ""
	}
}
