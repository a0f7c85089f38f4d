// Package markdown reads and writes the little Markdown that the engine needs. Like a
// chat it knows no HTML, and unlike a full parser it is linear on any text.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	markup = regexp.MustCompile("[\\\\`*_~|<>\\[\\]]|&#?\\w+;")
	// unsafeInAddress matches what could end a link's address, or start markup in it.
	unsafeInAddress = regexp.MustCompile("[\\s\\\\`*|<>()\\[\\]\"]")
)

// Escape makes text that stands within a line read as it is written.
func Escape(plain string) string { return markup.ReplaceAllString(plain, `\$0`) }

// Link writes a link whose label is plain text on one line.
func Link(label, address string) string {
	address = unsafeInAddress.ReplaceAllStringFunc(address, func(c string) string { return fmt.Sprintf("%%%02X", c) })
	return "[" + Escape(label) + "](" + address + ")"
}

// Closed returns the source without its trailing space, and with the end of a code
// block that it left open, so that a paragraph can follow.
func Closed(source string) string {
	source = strings.TrimRight(source, " \t\r\n")
	if open := readBlocks(source).fence; open.marker != "" {
		return source + "\n" + open.margin + open.marker
	}
	return source
}

// labelMarkup finds what Markdown would not show as it stands. An underscore inside a
// word is safe.
var labelMarkup = regexp.MustCompile("[\\\\*`~]|\\b_+|_+\\b|\\]\\(|<[A-Za-z/]|&#?\\w+;")

// EscapeLabel puts plain text on one line, and escapes no more than it must.
func EscapeLabel(label string) string {
	return labelMarkup.ReplaceAllStringFunc(strings.ReplaceAll(label, "\n", " "), func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
}
