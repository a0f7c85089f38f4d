package guard

import (
	"regexp"
	"strings"
)

// phoneLayouts are the ways of writing that mark digits as a phone number.
var phoneLayouts = []struct {
	pattern *regexp.Regexp
	// least and most bound the count of digits.
	least, most int
	// needsCue is set for a layout that counts only after a word such as "phone".
	needsCue bool
}{
	// With a country's code.
	{pattern: regexp.MustCompile(`^(?:\+[1-9]\d{0,2}|\(\+[1-9]\d{0,2}\)|00[1-9]\d{0,2} )(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}\b`), least: 8, most: 16},
	// North American.
	{pattern: regexp.MustCompile(`^(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}\b`), least: 10, most: 11},
	// With a trunk prefix of 0.
	{pattern: regexp.MustCompile(`^(?:0[1-9](?:\.\d\d){4}|(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ /-])\d\d(?:[ -]?\d){4,6})\b`), least: 9, most: 13},
	{pattern: regexp.MustCompile(`^\d(?:[ -]?\d){6,14}\b`), least: 7, most: 15, needsCue: true},
}

var (
	phoneCue = regexp.MustCompile(`(?i)\b(?:(?:tele)?phone|tel|mobile|cell|fax|whatsapp|call|text)(?:[ .:]+(?:me|us|number|no|is|at|on))*[ .:="#]*$`)
	// otherCue ends what stands before a number of another kind, or before its later part.
	otherCue = regexp.MustCompile(`(?i)(?:[a-z\d][/_-]|\d[.,]|[#$€£]|\b(?:order|invoice|ticket|ref|tracking|serial|sku|isbn|version)(?:[ .:]+(?:number|no|id|is))*[ .:]*)$`)
	// otherNumber starts with a date, or is a decimal fraction.
	otherNumber = regexp.MustCompile(`^(?:\d\d?[ /-]\d\d?[ /-](?:19|20)\d\d\b|(?:19|20)\d\d-\d\d-\d\d\b|\+\d+\.\d+$)`)
	// goesOn starts what follows the first part of a longer code.
	goesOn = regexp.MustCompile(`^[.-]\d`)
)

func phoneLength(before, rest string) int {
	if isAlphanumeric(rest[0]) && !isDigit(rest[0]) {
		return 0
	}
	// Only a word can be a cue, which spares a table of numbers most of the work.
	lead := strings.TrimRight(before, ` .:="#`)
	afterWord := lead != "" && !isDigit(lead[len(lead)-1])
	for _, layout := range phoneLayouts {
		if layout.needsCue && !afterWord {
			continue
		}
		written := layout.pattern.FindString(rest)
		digits := len(digitsOf(written))
		if digits < layout.least || digits > layout.most || otherNumber.MatchString(written) || goesOn.MatchString(rest[len(written):]) {
			continue
		}
		if phoneCue.MatchString(before) || !layout.needsCue && (rest[0] == '+' || !otherCue.MatchString(before)) {
			return len(written)
		}
	}
	return 0
}
