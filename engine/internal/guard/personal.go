package guard

import (
	"regexp"
	"strings"
)

var personalKinds = []string{"email", "phone", "card", "iban"}

// finding is one piece of personal data, as a span of bytes.
type finding struct {
	kind     string
	from, to int
}

var (
	emailAddress = regexp.MustCompile(`[\p{Latin}\d][\p{Latin}\pM\d._%+'-]*@(?:[\p{Latin}\pM\d-]+\.)+\p{Latin}{2,}`)
	// scaledImage is the end of a file's name such as logo@2x.png.
	scaledImage = regexp.MustCompile(`@\dx\.(?:png|jpe?g|gif|webp)$`)
)

// numberKinds are tried in order, the surest first. Each is given what stands just
// before and after a place, and returns the length of what starts there, or zero.
var numberKinds = []struct {
	kind   string
	length func(before, rest string) int
}{{"iban", ibanLength}, {"card", cardLength}, {"phone", phoneLength}}

// reach is how many bytes to each side of a place are looked at, which keeps the
// search linear.
const reach = 64

// personalData finds every kind, in order and without overlaps, so that a part of
// an IBAN is never taken for a phone number.
func personalData(text string) []finding {
	var found []finding
	from := 0
	for _, span := range emailAddress.FindAllStringIndex(text, -1) {
		if !scaledImage.MatchString(text[span[0]:span[1]]) {
			found = append(appendNumbers(found, text[:span[0]], from), finding{"email", span[0], span[1]})
			from = span[1]
		}
	}
	return appendNumbers(found, text, from)
}

func appendNumbers(found []finding, text string, from int) []finding {
	for at := from; at < len(text); at++ {
		if at > 0 && isAlphanumeric(text[at-1]) || !isAlphanumeric(text[at]) && text[at] != '+' && text[at] != '(' {
			continue
		}
		for _, number := range numberKinds {
			if length := number.length(text[max(at-reach, 0):at], text[at:min(at+reach, len(text))]); length > 0 {
				found = append(found, finding{number.kind, at, at + length})
				at += length - 1
				break
			}
		}
	}
	return found
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
