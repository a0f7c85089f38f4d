package documents

import (
	"math"

	"github.com/ledongthuc/pdf"
)

// font is what it takes to read and measure a PDF's text.
type font struct {
	encoding pdf.TextEncoding
	// wide fonts have two bytes to a glyph.
	wide bool
	// widths are by code, in thousandths of the font's size. Other glyphs have the usual one.
	widths map[int]float64
	usual  float64
}

func newFont(defined pdf.Font) *font {
	// The standard fonts need state no widths. A guess that is too small keeps words apart.
	f := &font{encoding: defined.Encoder(), widths: map[int]float64{}, usual: 400}
	if descendant := defined.V.Key("DescendantFonts").Index(0); !descendant.IsNull() {
		f.wide, f.usual = true, 1000
		if usual := descendant.Key("DW"); !usual.IsNull() {
			f.usual = usual.Float64()
		}
		f.readRanges(descendant.Key("W"))
		return f
	}
	scale, first := 1.0, defined.FirstChar()
	if own := defined.V.Key("FontMatrix"); !own.IsNull() {
		scale = 1000 * own.Index(0).Float64()
	}
	for i, width := range defined.Widths() {
		f.widths[first+i] = scale * width
	}
	return f
}

// readRanges reads entries of a first code and a list of widths, or of a first code, a
// last code and one width.
func (f *font) readRanges(ranges pdf.Value) {
	for i, left := 0, math.MaxUint16; i+1 < ranges.Len(); i += 2 {
		first, next := int(ranges.Index(i).Int64()), ranges.Index(i+1)
		for j := range next.Len() {
			f.widths[first+j] = next.Index(j).Float64()
		}
		if next.Kind() == pdf.Integer {
			width := ranges.Index(i + 2).Float64()
			for code := first; code <= int(next.Int64()) && left >= 0; code, left = code+1, left-1 {
				f.widths[code] = width
			}
			i++
		}
	}
}

func (f *font) measure(codes string) (width float64, glyphs int) {
	for i := 0; i < len(codes); i, glyphs = i+1, glyphs+1 {
		code := int(codes[i])
		if f.wide && i+1 < len(codes) {
			i++
			code = code<<8 | int(codes[i])
		}
		if known, ok := f.widths[code]; ok {
			width += known
		} else {
			width += f.usual
		}
	}
	return width, glyphs
}
