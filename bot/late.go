package bot

import (
	"context"
	"slices"

	"github.com/bobbin/bobbin/bot/chat"
)

// Messages to single people share a lane, so one person whose messages keep failing would
// hold up the others. All that is for them then becomes late: it moves to the tidyLane, where
// it keeps its order and its keys.

// triesBeforeLate is how many failures the others wait for.
const triesBeforeLate = 4

// addressee is the person whom a parcel is for, by an account or by an address.
type addressee struct {
	platform string
	user     chat.UserID
	email    string
}

func (p *parcel) addressee() addressee { return addressee{p.To.Platform, p.User, p.Email} }

// personal reports whether a parcel is for one person, and need not keep its order with the
// thread's posts.
func (p *parcel) personal() bool {
	return p.Op == opNotify || p.User != "" && p.Op != opSeek && !p.Elsewhere
}

// stepAsideAfter follows a failed attempt.
func (c *conversation) stepAsideAfter(failed *parcel) {
	if !failed.personal() || failed.Late || failed.failures < triesBeforeLate {
		return
	}
	for _, p := range c.parcels {
		if p.personal() && p.addressee() == failed.addressee() {
			p.Late = true
			c.save(p)
		}
	}
	// A request that closed while it was being tried could not be taken back then.
	if failed.Op == opPost && failed.Wait == 0 && failed.Start == nil {
		if t := c.turn(failed.Run); t == nil || !slices.Contains(t.cards(), failed.Card) {
			c.cancelPosts(failed.Card)
		}
	}
}

// behindLate reports whether a new parcel has a late one for the same person ahead of it.
func (c *conversation) behindLate(p *parcel) bool {
	return p.personal() && slices.ContainsFunc(c.Outbox, func(number int) bool {
		return c.parcels[number].Late && c.parcels[number].addressee() == p.addressee()
	})
}

// late reports whether a card is still to be posted, and has stepped aside.
func (c *conversation) late(card int) bool { return c.parcels[card] != nil && c.parcels[card].Late }

// seekInstead replaces a late post that is no longer wanted. It may have arrived, so a seek
// takes its number, and with it its key. Changes to its card wait for that.
func (c *conversation) seekInstead(post *parcel) {
	c.send(&parcel{Op: opSeek, Number: post.Number, Run: post.Run, To: post.To, User: post.User})
}

// seek returns a card without an id if the post is not there.
func (d delivery) seek(ctx context.Context, platform outlet) (found card, err error) {
	if found.Place, err = platform.OpenDirect(ctx, d.parcel.User); err == nil {
		found.ID, err = platform.Find(ctx, found.Place, d.key)
	}
	return found, err
}
