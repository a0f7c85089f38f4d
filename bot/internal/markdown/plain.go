package markdown

import "unicode"

// SplitPlain cuts plain text into pieces that each fit and that concatenate to
// exactly text. A cut falls after a line, or else after a space, and only as a
// last resort within a grapheme cluster. fits is as for Split.
//
// Blank text gives no pieces. Otherwise a piece is blank only where text holds
// more space in a row than the pieces around it can take.
func SplitPlain(text string, fits func(piece string) bool) []string {
	if trimEnd(text) == "" {
		return nil
	}
	if fits(text) {
		return []string{text}
	}
	var pieces []string
	for guess := firstGuess; text != ""; {
		room := longestFit("", text, guess, fits)
		end := room
		if room < len(text) {
			if end = plainCut(text, room); end == 0 || !fits(text[:end]) {
				end = max(room, runeEnd(text, 0))
			}
		}
		pieces = append(pieces, text[:end])
		text, guess = text[end:], room+1
	}
	return pieces
}

// plainCut returns the best end for a piece of at most room bytes, or 0.
func plainCut(text string, room int) int {
	window := text[:runeEnd(text, room)]
	r := make(ranks, len(window)+1)
	for i, g := range gaps(window) {
		switch {
		case g.joined:
			r[i] = inCluster
		case g.before == '\n':
			r[i] = atLine
		case unicode.IsSpace(g.before):
			r[i] = atWord
		default:
			r[i] = inWord
		}
	}

	// So that neither side is blank, cut after the first visible character and
	// before the last. Only to keep a word whole, look further for the last.
	first, visible := skipSpace(window, 0), len(trimEnd(window))
	end := r.best(first, min(room, visible-1))
	ahead := text[room:runeStart(text, 2*room)]
	if r[end] < atWord && visible <= room && trimEnd(ahead) != "" {
		return r.best(first, room)
	}
	return end
}
