package guard

import (
	"regexp"
	"strings"
)

var (
	// cardLayouts are the ways in which a card's number is written, longest first.
	cardLayouts = []*regexp.Regexp{
		regexp.MustCompile(`^\d{4}(?:[ .-]\d{4}){3}[ .-]\d{3}\b`),
		regexp.MustCompile(`^(?:\d{4}(?:[ .-]?\d{4}){3}|\d{4}[ .-]\d{6}[ .-]\d{4,5}|\d{13,19})\b`),
	}
	// cardIssuers holds the first digits and the lengths that the card schemes use.
	cardIssuers = regexp.MustCompile(`^(?:4\d{12}(?:\d{3}){0,2}|(?:2[2-7]|5[0-8])\d{14}|(?:35|6\d)\d{14,17}|3[47]\d{13}|3[0689]\d{12})$`)
)

func cardLength(before, rest string) int {
	fraction := len(before) > 1 && before[len(before)-1] == '.' && isDigit(before[len(before)-2])
	if fraction || !isDigit(rest[0]) {
		return 0
	}
	for _, layout := range cardLayouts {
		written := layout.FindString(rest)
		if digits := digitsOf(written); cardIssuers.MatchString(digits) && passesLuhn(digits) {
			return len(written)
		}
	}
	return 0
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// ibanCountries lists the countries by the length of their IBANs.
var ibanCountries = map[int]string{
	15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
	25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
	29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}

var ibanLayout = regexp.MustCompile(`^[A-Za-z]{2}\d\d(?:[ -]?[A-Za-z\d]){11,30}`)

func ibanLength(_, rest string) int {
	written := strings.ToUpper(ibanLayout.FindString(rest))
	var iban []byte
	for i := range len(written) {
		if !isAlphanumeric(written[i]) {
			continue
		}
		iban = append(iban, written[i])
		wordEnds := i+1 == len(written) || !isAlphanumeric(written[i+1])
		if wordEnds && strings.Contains(ibanCountries[len(iban)], written[:2]) && passesMod97(string(iban)) {
			return i + 1
		}
	}
	return 0
}

func passesMod97(iban string) bool {
	remainder := 0
	for _, c := range []byte(iban[4:] + iban[:4]) {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		}
	}
	return remainder == 1
}
