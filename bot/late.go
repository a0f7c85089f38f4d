package bot

import (
	"context"
	"slices"
)

// Approvers share a lane, so one whose messages keep failing would hold up the others. All
// that is for that person then becomes late: it moves to the tidyLane, where it keeps its
// order and its keys, and is tried for as long as the request waits.

// triesBeforeLate is how many failures the other approvers wait for.
const triesBeforeLate = 4

// forApprover reports whether a parcel is a request or a reminder, or goes with one.
func (p *parcel) forApprover() bool {
	return p.User != "" && p.Op != opSeek && !p.Elsewhere && p.Start == nil
}

func (p *parcel) sameApprover(other *parcel) bool {
	return p.forApprover() && other.forApprover() && p.User == other.User && p.To == other.To
}

// stepAsideAfter follows a failed attempt.
func (c *conversation) stepAsideAfter(failed *parcel) {
	if failed.Late || failed.failures < triesBeforeLate {
		return
	}
	for _, p := range c.parcels {
		if p.sameApprover(failed) {
			p.Late = true
			c.save(p)
		}
	}
}

// firstLate returns the late parcel that is next for the same approver, or nil.
func (c *conversation) firstLate(like *parcel) *parcel {
	if !like.forApprover() {
		return nil
	}
	i := slices.IndexFunc(c.Outbox, func(number int) bool { return c.parcels[number].Late && c.parcels[number].sameApprover(like) })
	if i < 0 {
		return nil
	}
	return c.parcels[c.Outbox[i]]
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
