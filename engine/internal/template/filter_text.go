package template

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// onText makes a filter or a test of a function that reads the value as it prints.
func onText[T any](apply func(string) T) func(*run, any, []any) any {
	return func(r *run, v any, _ []any) any { return apply(r.text(v)) }
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// upper and lower use Unicode's full mappings, so ß becomes SS.
func upper(text string) string {
	if isASCII(text) {
		return strings.ToUpper(text)
	}
	return cases.Upper(language.Und).String(text)
}

func lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return cases.Lower(language.Und).String(text)
}

func capitalize(text string) string {
	first := prefix(text, 1)
	return cases.Title(language.Und).String(first) + strings.TrimPrefix(lower(text), lower(first))
}

func title(r *run, v any, _ []any) any {
	var titled strings.Builder
	for rest := r.text(v); rest != ""; {
		r.spend(4 * itemCost)
		word := rest
		if end := strings.IndexFunc(rest, precedesWord); end >= 0 {
			word = rest[:end+len(prefix(rest[end:], 1))]
		}
		first := prefix(word, 1)
		titled.WriteString(upper(first))
		titled.WriteString(lower(word[len(first):]))
		rest = rest[len(word):]
	}
	return titled.String()
}

func precedesWord(r rune) bool { return isSpace(r) || strings.ContainsRune("-([{<", r) }

// prefix is the first count characters of text.
func prefix(text string, count int64) string {
	for offset := range text {
		if count == 0 {
			return text[:offset]
		}
		count--
	}
	return text
}

func wordCount(text string) (count int64) {
	for range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		count++
	}
	return count
}

func replace(r *run, v any, args []any) any {
	text, old, replacement := r.text(v), r.text(args[0]), r.text(args[1])
	count := strings.Count(text, old)
	if limit := wholeOr(args[2], -1); limit >= 0 {
		count = int(min(limit, int64(count)))
	}
	r.spendEach(count, 1+len(replacement))
	return strings.Replace(text, old, replacement, count)
}

func trim(r *run, v any, args []any) any {
	if args[0] == nil {
		return strings.TrimFunc(r.text(v), isSpace)
	}
	unwanted := map[rune]bool{}
	for _, character := range r.text(args[0]) {
		unwanted[character] = true
	}
	return strings.TrimFunc(r.text(v), func(character rune) bool { return unwanted[character] })
}

// truncate leaves alone a value that is at most leeway longer than the limit.
func truncate(r *run, v any, args []any) any {
	limit, midWord, end, leeway := toWhole(args[0]), truthy(args[1]), r.text(args[2]), wholeOr(args[3], 5)
	endLength := int64(utf8.RuneCountInString(end))
	if limit < endLength || leeway < 0 {
		fail("truncate needs a length no shorter than its ending, and a leeway of 0 or more")
	}
	if asNumber(v) != nil {
		v = value.Text(v)
	}
	if r.count(v)-limit <= leeway {
		return v
	}
	text, ok := v.(string)
	if !ok {
		panic(mismatch{"text", v})
	}
	kept := prefix(text, limit-endLength)
	if space := strings.LastIndexByte(kept, ' '); space >= 0 && !midWord {
		kept = kept[:space]
	}
	return kept + end
}
