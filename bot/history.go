package bot

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/bobbin/bobbin/engine"
)

// maxRemembered is how many bytes of one message the history keeps.
const maxRemembered = 16 << 10

// history is a conversation's latest messages, one JSON value to a line, so that a
// turn that has no use for them need not decode them.
type history []byte

func (c *conversation) remember(role engine.Role, text string) {
	if text == "" {
		return
	}
	if len(text) > maxRemembered {
		text = strings.ToValidUTF8(text[:maxRemembered], "")
	}
	kept := c.history.last(engine.MaxHistory - 1)
	c.history = bytes.Join([][]byte{kept, encode(engine.Message{Role: role, Text: text}), {'\n'}}, nil)
	c.write(historyField, c.history)
}

// last returns the latest lines.
func (h history) last(count int) history {
	for extra := bytes.Count(h, []byte{'\n'}) - count; extra > 0; extra-- {
		h = h[bytes.IndexByte(h, '\n')+1:]
	}
	return h
}

func (h history) messages() ([]engine.Message, error) {
	var messages []engine.Message
	for line := range bytes.Lines(h) {
		var m engine.Message
		if err := json.Unmarshal(line, &m); err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}
