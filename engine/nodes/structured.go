package nodes

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

var codeFence = regexp.MustCompile("(?s)^\\s*```+[\\w-]*\\s(.*?)```+\\s*$")

// unfenced takes off a code fence that holds the whole of a reply.
func unfenced(reply string) string {
	if match := codeFence.FindStringSubmatch(reply); match != nil {
		return match[1]
	}
	return reply
}

// jsonIn returns, in compact form, the JSON that a reply is, or else the last that it holds.
func jsonIn(reply string) (string, bool) {
	var compact bytes.Buffer
	found := json.Compact(&compact, []byte(unfenced(reply))) == nil || json.Compact(&compact, lastJSON(reply)) == nil
	return compact.String(), found
}

// lastJSON finds the last object or list that is not inside another, and reads each byte
// about once.
func lastJSON(text string) json.RawMessage {
	var last json.RawMessage
	for {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			return last
		}
		var candidate json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&candidate)
		switch syntax, malformed := errors.AsType[*json.SyntaxError](err); {
		case err == nil:
			last, text = candidate, text[start+len(candidate):]
		case malformed:
			text = text[start+max(int(syntax.Offset)-1, 1):]
		default:
			return last
		}
	}
}
