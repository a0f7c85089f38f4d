package steps

import (
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var replyKind = kind{fields: []string{"text"}, unsupported: []string{"to"}, load: loadReply}

// reply adds a message to the chat.
type reply struct {
	speaker
	text text
}

func loadReply(l *loader, fields source.Fields) action {
	return reply{text: l.requiredText(fields, "text")}
}

func (reply) outputs() []string { return []string{"text"} }

func (r reply) start(v visit) (*value.Object, error) {
	rendered, err := r.text.render(v)
	if err != nil {
		return nil, err
	}
	v.record().Input = value.NewObject().Set("text", rendered)
	return v.screen(engine.Screening{Outgoing: true, Text: rendered})
}

// say adds the step's text to the chat with the sources that it cites, unless it is blank.
func (v visit) say(text string) {
	if strings.TrimSpace(text) != "" {
		v.Say(v.step.name, v.Run.Cited(text))
	}
}
