package bot

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/internal/stored"
	"github.com/bobbin/bobbin/engine"
)

// maxRemembered is how many bytes of one message the history keeps.
const maxRemembered = 16 << 10

// history is a conversation's latest messages, one JSON value to a line, so that a
// turn that has no use for them need not decode them.
type history []byte

// remembered is a line of the history.
type remembered struct {
	engine.Message
	// Run is the serial of the run that it belongs to.
	Run string `json:"run"`
}

func (c *conversation) remember(run *engine.Run, m engine.Message) {
	if m.Text == "" {
		return
	}
	if len(m.Text) > maxRemembered {
		m.Text = strings.ToValidUTF8(m.Text[:maxRemembered], "")
	}
	kept := c.history.last(engine.MaxHistory - 1)
	c.history = bytes.Join([][]byte{kept, stored.Encode(remembered{m, serialOf(run.ID)}), {'\n'}}, nil)
	c.write(historyField, c.history)
}

// forgetStartOf removes the message that started a run.
func (c *conversation) forgetStartOf(run *engine.Run) {
	at := 0
	for line := range bytes.Lines(c.history) {
		var r remembered
		if json.Unmarshal(line, &r) == nil && r.Run == serialOf(run.ID) && r.Role == engine.RoleUser {
			c.history = slices.Concat(c.history[:at], c.history[at+len(line):])
			c.write(historyField, c.history)
			return
		}
		at += len(line)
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
			return nil, stored.Unreadable(err)
		}
		messages = append(messages, m)
	}
	return messages, nil
}
