// Package hint words the part of an error that says what would be accepted.
package hint

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxListed = 30
	maxShown  = 80
)

// Unknown words an error for a name that is not among the known ones, as in
// `unknown kind "replay"; did you mean "reply"?`.
func Unknown(what, name string, known []string) string {
	return fmt.Sprintf("unknown %s %s; %s", what, Quote(name), Accepted(name, known))
}

// Accepted suggests the known name nearest to name, or else lists them all.
func Accepted(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	switch {
	case len(known) == 0:
		return "there are none"
	case len(known) > maxListed:
		return fmt.Sprintf("expected %s or one of %d more", strings.Join(known[:maxListed], ", "), len(known)-maxListed)
	default:
		return "expected " + Or(known)
	}
}

// Nearest finds the known name that name is most likely a slip for.
func Nearest(name string, known []string) (string, bool) {
	if len(name) > maxShown {
		return "", false
	}
	nearest, least := "", min(len(name)/2, 2+len(name)/10)+1
	for _, candidate := range known {
		if len(candidate) > 2*maxShown {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest, nearest != ""
}

// Or joins words as in "a, b or c".
func Or(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Quote quotes text for a message, shortened if it is long.
func Quote(text string) string {
	if utf8.RuneCountInString(text) > maxShown {
		text = string([]rune(text)[:maxShown]) + "…"
	}
	return strconv.Quote(text)
}
