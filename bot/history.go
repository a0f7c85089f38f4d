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

func (c *conversation) remember(m engine.Message) {
	if m.Text == "" {
		return
	}
	if len(m.Text) > maxRemembered {
		m.Text = strings.ToValidUTF8(m.Text[:maxRemembered], "")
	}
	kept := c.history.last(engine.MaxHistory - 1)
	c.history = bytes.Join([][]byte{kept, encode(m), {'\n'}}, nil)
	c.write(historyField, c.history)
}

// forgetLastOf removes the latest message if that speaker wrote it.
func (c *conversation) forgetLastOf(speaker string) {
	last := c.history.last(1)
	if messages, _ := last.messages(); len(messages) == 1 && messages[0].Role == engine.RoleUser && messages[0].Speaker == speaker {
		c.history = c.history[:len(c.history)-len(last)]
		c.write(historyField, c.history)
	}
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
