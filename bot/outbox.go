package bot

import (
	"slices"
	"strconv"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/internal/stored"
)

// send puts a parcel at the end of the outbox.
func (c *conversation) send(p *parcel) { c.insert(len(c.Outbox), p) }

func (c *conversation) insert(place int, p *parcel) {
	if p.Number == 0 {
		p.Number = c.next()
	}
	p.Queued, p.Late = time.Now(), p.Late || c.behindLate(p)
	c.Outbox, c.parcels[p.Number] = slices.Insert(c.Outbox, place, p.Number), p
	c.save(p)
}

func (c *conversation) save(p *parcel) { c.write(parcelField+strconv.Itoa(p.Number), stored.Encode(p)) }

func (c *conversation) discard(p *parcel) {
	c.discardIf(func(other *parcel) bool { return other == p })
}

func (c *conversation) discardIf(matches func(*parcel) bool) {
	c.Outbox = slices.DeleteFunc(c.Outbox, func(number int) bool {
		if !matches(c.parcels[number]) {
			return false
		}
		delete(c.parcels, number)
		c.write(parcelField+strconv.Itoa(number), nil)
		return true
	})
}

// front returns the parcel that a lane delivers next, or nil.
func (c *conversation) front(l lane) *parcel {
	if l == tidyLane {
		return c.dueFirst()
	}
	for _, number := range c.Outbox {
		if p := c.parcels[number]; p.rules().lane == l {
			return p
		}
	}
	return nil
}

// dueFirst is the front of the tidyLane. It leaves out what is behind a late parcel for the
// same person, and changes to cards that are still to be posted.
func (c *conversation) dueFirst() (first *parcel) {
	var behind map[addressee]bool
	for _, number := range c.Outbox {
		p := c.parcels[number]
		waits := c.parcels[p.Card] != nil
		if p.Late {
			waits = behind[p.addressee()]
			set(&behind, p.addressee(), true)
		}
		if p.rules().lane == tidyLane && !waits && (first == nil || p.notBefore.Before(first.notBefore)) {
			first = p
		}
	}
	return first
}

// post sends a message to the thread, and returns the card of its last page.
func (w *worker) post(run string, message chat.Message) (card int) {
	return w.postPages(parcel{Run: run, To: w.Place}, message)
}

// tell posts one of the bot's own sentences.
func (w *worker) tell(text string) { w.post("", compose.Plain("", text)) }

func (w *worker) postPages(envelope parcel, message chat.Message) (card int) {
	envelope.Op, envelope.Card = opPost, w.next()
	if w.bot.platforms[envelope.To.Platform] != nil {
		w.insertPages(len(w.Outbox), envelope, envelope.Card, w.bot.surface(envelope.To).Pages(message))
	}
	return envelope.Card
}

// insertPages puts a parcel for each page at a place in the outbox. The last has
// the given number, or a new one for zero.
func (c *conversation) insertPages(place int, envelope parcel, last int, pages []chat.Message) {
	for i, page := range pages {
		p := envelope
		p.Number, p.Message = 0, page
		if i == len(pages)-1 {
			p.Number = last
		}
		c.insert(place+i, &p)
	}
}

// cancelPosts takes back a message that is late, or of which nothing can have been sent yet.
func (c *conversation) cancelPosts(card int) {
	last := c.parcels[card]
	if last == nil || last.Op != opPost || !last.Late && c.front(last.rules().lane).Card == card {
		return
	}
	if c.discardIf(func(p *parcel) bool { return p.Op == opPost && p.Card == card }); last.Late {
		c.seekInstead(last)
	}
}

func (c *conversation) whisper(to chat.Origin, text string) {
	c.send(&parcel{Op: opWhisper, Origin: &to, Message: chat.Message{Text: text}})
}
