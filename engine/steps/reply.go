package steps

import (
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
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

// say adds the step's text to the chat, unless it is blank. The sources that it cites
// follow it, named as far as the rules that it has passed allow.
func (v visit) say(text string, passed ...*guard.Rules) {
	if strings.TrimSpace(text) == "" {
		return
	}
	shown := engine.Run{Sources: slices.Clone(v.Run.Sources)}
	for i := range shown.Sources {
		source := &shown.Sources[i]
		source.Title = checked(source.Title, passed...)
		if checked(source.Address, passed...) != source.Address {
			source.Address = ""
		}
	}
	v.Say(v.step.name, shown.Cited(text))
}
