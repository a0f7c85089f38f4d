package nodes

import "unicode/utf8"

// head returns the longest start of a text that has at most size bytes and ends with a
// whole character.
func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// tail is head for the end of a text.
func tail(text string, size int) string {
	from := max(len(text)-size, 0)
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}
