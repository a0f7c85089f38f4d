package bot

import (
	"slices"
	"strconv"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/internal/stored"
)

// maxQueued is the most messages that may be ahead of another in one conversation.
const maxQueued = 50

// enqueue gives a message its turn now, or a place in the queue. That place is by
// the time at which it was sent, since a platform may deliver out of order.
func (w *worker) enqueue(m *message) {
	if len(w.Queue) == 0 && !w.busy() && !w.blocked(m.User) {
		w.takeTurn(m)
		return
	}
	if w.ahead(m.User) >= maxQueued {
		w.refuse(m.User)
		return
	}
	delete(w.Refused, m.User)
	place := len(w.Queue)
	for place > 0 && w.queued[w.Queue[place-1]].Sent.After(m.Sent) {
		place--
	}
	number := w.next()
	w.Queue, w.queued[number] = slices.Insert(w.Queue, place, number), m
	w.write(queuedField+strconv.Itoa(number), stored.Encode(m))
}

// ahead counts the queued messages that a user's next one would wait for. Those held
// back by someone else's question are not among them.
func (w *worker) ahead(user chat.UserID) (count int) {
	for _, m := range w.queued {
		if m.User == user || !w.blocked(m.User) {
			count++
		}
	}
	return count
}

// overflow is the one notice that counts a person's refused messages.
type overflow struct {
	Card  int `json:"card"`
	Count int `json:"count"`
}

func (w *worker) refuse(user chat.UserID) {
	if notice := w.Refused[user]; notice != nil {
		notice.Count++
		w.redraw(notice.Card, compose.QueueFull(notice.Count), nil)
	} else {
		set(&w.Refused, user, &overflow{Card: w.post("", compose.QueueFull(1)), Count: 1})
	}
}

// blocked reports whether a question waits for the user. What they wrote before it
// was asked is no answer to it, and waits until it is over.
func (w *worker) blocked(user chat.UserID) bool {
	asking, _ := w.pauseOf(user, isQuestion)
	return asking != nil
}

// takeTurns gives queued messages their turns, for as long as nothing is advancing.
func (w *worker) takeTurns() {
	for !w.busy() && w.ctx.Err() == nil {
		place := slices.IndexFunc(w.Queue, func(number int) bool { return !w.blocked(w.queued[number].User) })
		if place < 0 {
			break
		}
		if m := w.dequeue(w.Queue[place]); !w.parksQueued(m) && !w.keepsOut(m) && !w.tellWaiting(m) {
			w.takeTurn(m)
		}
	}
	if len(w.Queue) == 0 {
		w.Refused = nil
	}
}

func (w *worker) dequeue(number int) *message {
	m := w.queued[number]
	delete(w.queued, number)
	w.Queue = slices.DeleteFunc(w.Queue, func(n int) bool { return n == number })
	w.write(queuedField+strconv.Itoa(number), nil)
	return m
}

// withdraw removes a user's queued messages, and reports whether there were any.
func (w *worker) withdraw(user chat.UserID) bool {
	before := len(w.Queue)
	for _, number := range slices.Clone(w.Queue) {
		if w.queued[number].User == user {
			w.dequeue(number)
		}
	}
	return len(w.Queue) < before
}
