package bot

import (
	"regexp"
	"strings"
	"unicode"
)

// isWord reports whether a message is one of the words and nothing else.
func isWord(text string, words ...string) bool {
	text = strings.TrimRight(strings.TrimSpace(text), ".!?")
	for _, word := range words {
		if strings.EqualFold(text, word) {
			return true
		}
	}
	return false
}

var quotedName = regexp.MustCompile(`^["“]([^"”\n]+)["”]\s*`)

// parseRun reads "run NAME [text]". The name is empty for "run" alone, and needs
// quotes if it holds a space.
func parseRun(text string) (name, rest string, ok bool) {
	verb, rest := cutWord(text)
	if !strings.EqualFold(verb, "run") {
		return "", "", false
	}
	if quoted := quotedName.FindStringSubmatch(rest); quoted != nil {
		return quoted[1], rest[len(quoted[0]):], true
	}
	name, rest = cutWord(rest)
	return strings.Trim(name, "`*\"'“”‘’,:.!"), rest, true
}

// parseDecision reads a typed "approve" or "reject [reason]".
func parseDecision(text string) (approve bool, reason string, ok bool) {
	if isWord(text, "approve", "approved", "yes", "y") && !strings.Contains(text, "?") {
		return true, "", true
	}
	if isWord(text, "no", "n") {
		return false, "", true
	}
	verb, reason := cutWord(text)
	return false, reason, isWord(strings.TrimRight(verb, ":,"), "reject", "rejected")
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}
