package documents

import (
	"bytes"
	"errors"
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
	fonts := map[string]*font{}
	for number := range reader.NumPage() {
		page := reader.Page(number + 1)
		if page.V.IsNull() {
			return document, errDamagedPDF
		}
		if writePage(&text, page, fonts); text.Len() > collections.MaxSize {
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
