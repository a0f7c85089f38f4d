package bot

import (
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

// parseRun reads "run NAME [text]". The name is empty for "run" alone.
func parseRun(text string) (name, rest string, ok bool) {
	verb, rest := cutWord(text)
	if !strings.EqualFold(verb, "run") {
		return "", "", false
	}
	name, rest = cutWord(rest)
	return strings.Trim(name, "`*\"'“”‘’,:.!"), rest, true
}

// parseDecision reads a typed "approve" or "reject [reason]".
func parseDecision(text string) (approve bool, reason string, ok bool) {
	if isWord(text, "approve", "approved", "yes", "y", "ok") {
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
