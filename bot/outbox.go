package bot

import (
	"slices"
	"strconv"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
)

// parcel is one thing to be done on a platform. It is stored before it is tried,
// and removed once it is done or can never be.
type parcel struct {
	Number int       `json:"number"`
	Op     op        `json:"op"`
	Queued time.Time `json:"queued"`
	// Run is the run that it belongs to, if any, and Wait that run's approval.
	Run  string `json:"run,omitempty"`
	Wait int    `json:"wait,omitempty"`

	// To is where a post goes. With User, it names only the platform on which to
	// open that person's direct messages.
	To      chat.Place   `json:"to,omitzero"`
	User    chat.UserID  `json:"user,omitempty"`
	Message chat.Message `json:"message,omitzero"`
	// Card is the message that the parcel changes. For a post it is the number of
	// its message's last page, which may be its own.
	Card int `json:"card,omitempty"`
	// Origin is the click that the parcel answers.
	Origin *chat.Origin `json:"origin,omitempty"`
	// Reserved is set for a finish whose call was set aside in the edit budget.
	Reserved bool `json:"reserved,omitempty"`
	// Remind makes a summon remind those who have the request already.
	Remind bool `json:"remind,omitempty"`
	// Request is what a file parcel files.
	Request *request `json:"request,omitempty"`
	// Start is the message for the thread that a post opens, and that a forward
	// then takes there.
	Start *message `json:"start,omitempty"`

	// doubtful is set for a post that may have arrived already.
	doubtful  bool
	failures  int
	notBefore time.Time
}

type op string

// The ops of the posting lane, which keeps its order.
const (
	opPost op = "post"
	// opFinish is a stream's last edit. If it fails, the text is posted anew.
	opFinish   op = "finish"
	opSummon   op = "summon"
	opAnnounce op = "announce"
	opFile     op = "file"
	opForward  op = "forward"
	// opHome draws a person's home page again.
	opHome op = "home"
	// opFrame is an edit in the middle of a stream, and is never stored.
	opFrame op = "frame"
)

// The ops of the tidying lane, which never delays a post and may be dropped.
const (
	opRedraw  op = "redraw"
	opRemove  op = "remove"
	opWhisper op = "whisper"
)

func (p *parcel) tidies() bool { return p.Op == opRedraw || p.Op == opRemove || p.Op == opWhisper }

// card is a message that has been posted.
type card struct {
	Place chat.Place     `json:"place"`
	ID    chat.MessageID `json:"id"`
}

// send puts a parcel at the end of the outbox.
func (c *conversation) send(p *parcel) { c.insert(len(c.Outbox), p) }

func (c *conversation) insert(place int, p *parcel) {
	if p.Number == 0 {
		p.Number = c.next()
	}
	p.Queued = time.Now()
	c.Outbox, c.parcels[p.Number] = slices.Insert(c.Outbox, place, p.Number), p
	c.write(parcelField+strconv.Itoa(p.Number), encode(p))
}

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

// nextPost returns the front of the posting lane, or nil.
func (c *conversation) nextPost() *parcel {
	for _, number := range c.Outbox {
		if p := c.parcels[number]; !p.tidies() {
			return p
		}
	}
	return nil
}

// alive reports whether a card has been posted or is on its way.
func (c *conversation) alive(card int) bool {
	_, posted := c.Cards[card]
	return posted || c.parcels[card] != nil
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

// cancelPosts takes back a message of which nothing can have been sent yet.
func (c *conversation) cancelPosts(card int) {
	if front := c.nextPost(); front != nil && front.Card != card {
		c.discardIf(func(p *parcel) bool { return p.Op == opPost && p.Card == card })
	}
}

// redraw replaces a card's content, through the click if that was on this card.
func (c *conversation) redraw(card int, message chat.Message, clicked *chat.Origin) {
	p := &parcel{Op: opRedraw, Card: card, Message: message}
	if clicked != nil && clicked.Token != "" && c.isAt(card, *clicked) {
		p.Origin = clicked
	}
	c.change(p)
}

// isAt reports whether a card is the message that was clicked.
func (c *conversation) isAt(card int, clicked chat.Origin) bool {
	posted, ok := c.Cards[card]
	return ok && posted.ID == clicked.Message && posted.Place.Channel == clicked.Place.Channel
}

func (c *conversation) remove(card int) { c.change(&parcel{Op: opRemove, Card: card}) }

// change sends a redraw or a removal, in place of any that the card still waits for.
func (c *conversation) change(p *parcel) {
	if c.alive(p.Card) {
		c.discardIf(func(older *parcel) bool { return older.Op == opRedraw && older.Card == p.Card })
		c.send(p)
	}
}

func (c *conversation) whisper(to chat.Origin, text string) {
	c.send(&parcel{Op: opWhisper, Origin: &to, Message: chat.Message{Text: text}})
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
	kept := map[int]card{}
	for _, number := range needed {
		if posted, ok := c.Cards[number]; ok {
			kept[number] = posted
		}
	}
	c.Cards = kept
}

func (t *turn) cards() []int {
	var cards []int
	for _, p := range t.Pauses {
		cards = append(cards, p.Card, p.Notice)
		for _, a := range p.Approvers {
			cards = append(cards, a.Card)
		}
	}
	for _, s := range t.Streams {
		for _, piece := range s.Pieces {
			cards = append(cards, piece.Card)
		}
	}
	if t.Progress != nil {
		cards = append(cards, t.Progress.Card)
	}
	return cards
}
