package substitution

import "regexp"

// Body is the source of a program. No text from a run ever gets into it.
type Body string

var roundMarker = regexp.MustCompile(`\\?\$converge\.round\b`)

// Expand puts the round in the place of $converge.round, or nothing if it is zero. Every
// other byte stays as it is, \$ included, which is the program's own to read.
func (b Body) Expand(round int) string {
	return roundMarker.ReplaceAllStringFunc(string(b), func(marker string) string {
		if marker != string(Round) {
			return marker
		}
		return RoundText(round)
	})
}
