package steps

import (
	"regexp"
	"strings"
)

// The check that a typed answer does not stand in for a number. A comparison with "12o" is
// false, and `| int` makes it 0, so a typo would pass for a small amount.

var (
	// unchanged matches a reference with the filters that leave it the number that was typed.
	unchanged = regexp.MustCompile(`^\w+(?:\.\w+|\[ *["'][^"']*["'] *\])*` +
		`(?:[\s)]*\|\s*(?:int|float|trim|replace|default|round|abs|string|lower)\b(?:\([^()]*\))?)*[\s)]*`)
	// handedOn is what follows a reference that becomes its template's value.
	handedOn = regexp.MustCompile(`^(?:\}\}|[-+])`)
	// comparedTo is what follows one on the left of a comparison with something other than text.
	comparedTo = regexp.MustCompile(`^[<>]=?\s*[^\s="']`)
)

func comparesNumbers(op string) bool { return op == "gt" || op == "gte" || op == "lt" || op == "lte" }

// checkNumericAnswers warns of each comparison of numbers that a text answer feeds.
func (l *loader) checkNumericAnswers() {
	// typed maps each variable that may hold a text answer to the step that asks for it.
	typed := map[string]string{}
	for known := -1; known < len(typed); {
		known = len(typed)
		for _, ref := range l.references {
			if ref.sets == "" || typed[ref.sets] != "" {
				continue
			}
			if asker := ref.asker(typed); asker != "" && handedOn.MatchString(ref.following()) {
				typed[ref.sets] = asker
			}
		}
	}
	for _, ref := range l.references {
		if asker := ref.asker(typed); asker != "" && ref.isCompared() {
			ref.in.Warnf("the answer to step %q is text, and a typo in it would be compared as no number or as 0; "+
				"use ask: number there, and compare %s.value", asker, asker)
		}
	}
}

// asker names the step whose text answer the reference reads, if it reads one.
func (ref reference) asker(typed map[string]string) string {
	switch read, path := ref.step(); {
	case len(path) != 1:
	case ref.Path[0] == varsName:
		return typed[path[0]]
	case read == nil:
	case read.kind == "set":
		return typed[path[0]]
	case read.kind == "ask" && path[0] == "answer" && read.fields.Get("ask").Text() == "text":
		return read.name
	}
	return ""
}

// following returns the rest of the template, after the reference and its unchanging filters.
func (ref reference) following() string {
	rest := ref.in.Text()[ref.Offset:]
	return rest[len(unchanged.FindString(rest)):]
}

func (ref reference) isCompared() bool {
	rest := ref.following()
	before := strings.TrimSuffix(strings.TrimRight(ref.in.Text()[:ref.Offset], " ("), "=")
	onTheRight := strings.HasSuffix(before, "<") || strings.HasSuffix(before, ">")
	return comparedTo.MatchString(rest) || ref.compared && handedOn.MatchString(rest) || onTheRight && !strings.HasPrefix(rest, "|")
}
