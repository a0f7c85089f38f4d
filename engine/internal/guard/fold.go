package guard

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is a text as a reader takes it: without invisible characters, and with
// plain letters, digits, spaces and hyphens in place of their variants.
type folded struct {
	text    string
	written string
	// origins holds, for each byte of text, where its character starts in written.
	origins []int
}

func fold(written string) folded {
	text, origins := make([]byte, 0, len(written)), make([]int, 0, len(written))
	for at, r := range written {
		switch {
		case r < utf8.RuneSelf:
			text = append(text, byte(r))
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		case r >= '\u2010' && r <= '\u2013':
			text = append(text, '-')
		default:
			text = append(text, norm.NFKC.String(string(r))...)
		}
		for len(origins) < len(text) {
			origins = append(origins, at)
		}
	}
	return folded{text: string(text), written: written, origins: origins}
}

// original turns a span of the folded text into the span that it came from.
func (f folded) original(from, to int) (int, int) {
	last := f.origins[to-1]
	_, size := utf8.DecodeRuneInString(f.written[last:])
	return f.origins[from], last + size
}
