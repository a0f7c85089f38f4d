package slack

import (
	"context"
	"errors"

	"github.com/bobbin/bobbin/bot/chat"
)

// formTrouble is also true when the form opened and only Slack's answer was lost.
const formTrouble = "Slack had trouble opening the form. If you do not see it, please try again."

// reaction is how a click, a command or the opening of the home page is answered.
// At most one field is set, and the zero reaction only acknowledges.
type reaction struct {
	// ack goes with the acknowledgement, as JSON.
	ack any
	// followUp is to be called once the acknowledgement is on its way.
	followUp func(context.Context) error
}

// react carries out the bot's response after the acknowledgement.
func (p *Platform) react(to chat.Origin, triggerID string, response chat.Response) reaction {
	var r reaction
	switch {
	case response.Form != nil:
		r.followUp = func(ctx context.Context) error {
			if err := p.openForm(ctx, triggerID, to, *response.Form); err != nil {
				return errors.Join(err, p.Whisper(ctx, to, formTrouble))
			}
			return nil
		}
	case response.Private != "":
		r.followUp = func(ctx context.Context) error { return p.Whisper(ctx, to, response.Private) }
	case len(response.Page) > 0:
		r.followUp = func(ctx context.Context) error { return p.Show(ctx, to, response.Page) }
	}
	return r
}

// follow finishes a reaction, even if the request or connection that caused it has ended.
func (p *Platform) follow(ctx context.Context, r reaction) {
	if r.followUp == nil {
		return
	}
	if err := r.followUp(context.WithoutCancel(ctx)); err != nil {
		p.log.Warn("someone could not be answered", "error", err)
	}
}
