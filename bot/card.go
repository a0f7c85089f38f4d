package bot

import (
	"maps"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// card is a message that has been posted.
type card struct {
	Place chat.Place     `json:"place"`
	ID    chat.MessageID `json:"id"`
	// Since is the earliest that anyone can have seen it.
	Since time.Time `json:"since"`
}

// alive reports whether a card has been posted, or may yet turn out to be.
func (c *conversation) alive(card int) bool {
	_, posted := c.Cards[card]
	return posted || c.parcels[card] != nil
}

// redraw replaces a card's content, through the click if that was on this card. A
// click can overtake its message's confirmation, and is then matched on delivery.
func (c *conversation) redraw(card int, message chat.Message, clicked *chat.Origin) {
	p := &parcel{Op: opRedraw, Card: card, Message: message}
	if clicked != nil && clicked.Token != "" && c.mayBeAt(card, *clicked) {
		p.Origin = clicked
	}
	c.change(p)
}

// mayBeAt reports whether a card is the message that was clicked, or could turn out to be.
func (c *conversation) mayBeAt(card int, clicked chat.Origin) bool {
	return c.parcels[card] != nil || c.Cards[card].isAt(clicked)
}

func (c card) isAt(clicked chat.Origin) bool {
	return c.ID != "" && c.ID == clicked.Message && c.Place.Channel == clicked.Place.Channel
}

func (c *conversation) remove(card int) { c.change(&parcel{Op: opRemove, Card: card}) }

// change sends a redraw or a removal, in place of any that the card still waits for.
func (c *conversation) change(p *parcel) {
	if c.alive(p.Card) {
		c.discardIf(func(older *parcel) bool { return older.Op == opRedraw && older.Card == p.Card })
		c.send(p)
	}
}

// forgetIdleCards drops the cards that nothing can change any more.
func (c *conversation) forgetIdleCards() {
	if len(c.Cards) == 0 {
		return
	}
	var needed []int
	for _, p := range c.parcels {
		needed = append(needed, p.Card)
	}
	for _, p := range c.Pickers {
		needed = append(needed, p.Card)
	}
	for _, t := range c.turns {
		needed = append(needed, t.cards()...)
	}
	for _, r := range c.Refused {
		needed = append(needed, r.Card)
	}
	slices.Sort(needed)
	maps.DeleteFunc(c.Cards, func(number int, _ card) bool {
		_, found := slices.BinarySearch(needed, number)
		return !found
	})
}

func (t *turn) cards() []int {
	var cards []int
	for _, p := range t.Pauses {
		cards = append(cards, p.Card, p.Notice)
		for _, a := range p.Approvers {
			for _, sent := range a.Copies {
				cards = append(cards, sent.Card, sent.Reminder)
			}
		}
	}
	for _, p := range t.pieces() {
		cards = append(cards, p.Card)
	}
	if t.Progress != nil {
		cards = append(cards, t.Progress.Card)
	}
	if t.Checklist != nil {
		cards = append(cards, t.Checklist.Card)
	}
	return cards
}
