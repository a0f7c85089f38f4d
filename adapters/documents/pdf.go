package documents

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/unicode/norm"

	"github.com/bobbin/bobbin/bot/collections"
)

var errDamagedPDF = errors.New("it is not a PDF, or is damaged")

func readPDF(content []byte) (document collections.Document, err error) {
	// The library reports much of what is wrong with a file by panicking.
	defer func() {
		if recover() != nil {
			err = errDamagedPDF
		}
	}()
	reader, err := pdf.NewReader(bytes.NewReader(content), int64(len(content)))
	if errors.Is(err, pdf.ErrInvalidPassword) {
		return document, errors.New("it is protected by a password")
	} else if err != nil {
		return document, errDamagedPDF
	}
	var text strings.Builder
	for number := range reader.NumPage() {
		page := reader.Page(number + 1)
		if page.V.IsNull() {
			return document, errDamagedPDF
		}
		if writeGlyphs(&text, page.Content().Text); text.Len() > collections.MaxSize {
			return document, collections.ErrTooLarge
		}
	}
	// This takes ligatures apart, so that their words can be found.
	plain := strings.TrimSpace(norm.NFKC.String(text.String()))
	if plain == "" {
		return document, errors.New("it has no text; a scan needs text recognition first")
	}
	return collections.Document{Title: reader.Trailer().Key("Info").Key("Title").Text(), Plain: []string{plain}}, nil
}

// writeGlyphs writes a page. A PDF only places glyphs, so the gaps between them
// say where words, lines and paragraphs end.
func writeGlyphs(text *strings.Builder, glyphs []pdf.Text) {
	var last pdf.Text
	for _, glyph := range glyphs {
		if glyph.S == "\n" || glyph.S == "\uFFFD" || glyph.S == "\x00" {
			continue
		}
		size, drop := math.Abs(glyph.FontSize), math.Abs(glyph.Y-last.Y)
		switch {
		case last.S == "" || drop > 1.8*size:
			text.WriteString("\n\n")
		case drop > size/2:
			text.WriteString("\n")
		case last.S != " " && glyph.S != " " && isGap(last, glyph.X-last.X, size):
			text.WriteString(" ")
		}
		text.WriteString(glyph.S)
		last = glyph
	}
}

// isGap reports whether a step from a glyph leaves room for a space. Some fonts give no widths.
func isGap(from pdf.Text, step, size float64) bool {
	if from.W == 0 {
		return step > 1.1*size
	}
	return step-from.W > 0.15*size
}
