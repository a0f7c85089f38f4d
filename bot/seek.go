package bot

import (
	"context"
	"errors"

	"github.com/bobbin/bobbin/bot/chat"
)

// A post to an approver gets few tries, since the other approvers wait behind it. One of
// those tries may have arrived, so a seek takes its number, and with it its key, and looks
// for it in another lane. Changes to its card wait for that as they would for the post.

// seek follows a parcel that has run out of tries, if that was an approver's card.
func (c *conversation) seek(p *parcel) {
	if p.Op == opPost && p.User != "" && !p.Elsewhere && p.Card == p.Number {
		c.send(&parcel{Op: opSeek, Number: p.Number, Run: p.Run, To: p.To, User: p.User})
	}
}

// sought reports whether it is still unknown if a card was posted.
func (c *conversation) sought(card int) bool {
	return c.parcels[card] != nil && c.parcels[card].Op == opSeek
}

// seek returns a card without an id if the post is not there, or cannot be looked for.
func (d delivery) seek(ctx context.Context, platform outlet) (found card, err error) {
	if found.Place, err = platform.OpenDirect(ctx, d.parcel.User); err == nil {
		found.ID, err = platform.Find(ctx, found.Place, d.key)
	}
	if errors.Is(err, chat.ErrRefused) {
		return card{}, nil
	}
	return found, err
}
