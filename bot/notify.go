package bot

import (
	"context"
	"fmt"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

// tellOwner sends one message, which fits, to the person in whose name a triggered run works. If
// it cannot reach them, it goes to the run's channel.
func (w *worker) tellOwner(message chat.Message) {
	w.send(&parcel{Op: opNotify, To: w.Place, Email: w.Owner, Message: message})
}

// notify delivers a parcel to the first account of its addressee that takes it.
func (d delivery) notify(ctx context.Context) error {
	roster := d.bot.people.Reach(ctx, engine.Audience{Members: []string{d.parcel.Email}}, d.parcel.To.Platform)
	err := fmt.Errorf("%w: the owner is no member", chat.ErrNoSuchUser)
	if roster.Retry {
		err = roster.Err
	}
	for _, contact := range roster.Contacts {
		for _, account := range contact {
			d.parcel.User = chat.UserID(account.ID)
			if _, err = d.post(ctx, d.bot.platforms[account.Platform]); !isFinal(err) {
				return err
			}
		}
	}
	return err
}
