package bolt

import (
	"container/list"
	"sync"
	"time"

	"github.com/bobbin/bobbin/store"
)

// lender decides who holds each active conversation.
type lender struct {
	term time.Duration
	// offered wakes one waiting Take.
	offered chan struct{}

	mu     sync.Mutex
	active map[store.Conversation]*conversation
	queue  list.List // of *conversation, in the order of offering
}

type conversation struct {
	id store.Conversation
	// place is set while the conversation is in the queue.
	place *list.Element
	// loan stays valid after it lapses, until the conversation is lent again.
	loan *loan
}

// loan is one grant of a conversation. Its address is the fence.
type loan struct {
	of      *conversation
	arrived chan struct{}
	ends    time.Time
	lapse   *time.Timer
	// pinned keeps the conversation from being lent again during a commit.
	pinned bool
}

func newLender(term time.Duration) *lender {
	return &lender{term: term, offered: make(chan struct{}, 1), active: map[store.Conversation]*conversation{}}
}

// notify offers a conversation that has work, or tells its holder.
func (l *lender) notify(id store.Conversation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch c := l.active[id]; {
	case c == nil:
		l.active[id] = &conversation{id: id}
		l.offer(l.active[id])
	case c.loan != nil:
		signal(c.loan.arrived)
	}
}

// lend grants the conversation that has been on offer longest, or returns nil.
func (l *lender) lend() *loan {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue.Len() == 0 {
		return nil
	}
	c := l.queue.Front().Value.(*conversation)
	l.withdraw(c)
	if l.queue.Len() > 0 {
		signal(l.offered)
	}
	granted := &loan{of: c, arrived: make(chan struct{}, 1), ends: time.Now().Add(l.term)}
	granted.lapse = time.AfterFunc(l.term, func() { l.ifHeld(granted, l.offerIfLapsed) })
	c.loan = granted
	return granted
}

// ifHeld runs an action under the lock, unless the loan has ended.
func (l *lender) ifHeld(loan *loan, action func(*loan)) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := loan.of.loan == loan
	if held {
		action(loan)
	}
	return held
}

func (l *lender) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.active {
		if c.loan != nil {
			l.end(c.loan)
		}
	}
}

// The methods below need the lock. Those that take a loan are actions for ifHeld.

func (l *lender) renew(loan *loan) {
	l.withdraw(loan.of)
	loan.ends = time.Now().Add(l.term)
	loan.lapse.Reset(l.term)
}

func (l *lender) pin(loan *loan) {
	l.withdraw(loan.of)
	loan.pinned = true
}

func (l *lender) unpin(loan *loan) {
	loan.pinned = false
	l.offerIfLapsed(loan)
}

func (l *lender) offerIfLapsed(loan *loan) {
	if !loan.pinned && !time.Now().Before(loan.ends) {
		l.offer(loan.of)
	}
}

func (l *lender) handOver(loan *loan) {
	l.end(loan)
	l.offer(loan.of)
}

func (l *lender) release(loan *loan) {
	l.end(loan)
	delete(l.active, loan.of.id)
}

func (l *lender) end(loan *loan) {
	loan.lapse.Stop()
	loan.of.loan = nil
}

func (l *lender) offer(c *conversation) {
	if c.place == nil {
		c.place = l.queue.PushBack(c)
		signal(l.offered)
	}
}

func (l *lender) withdraw(c *conversation) {
	if c.place != nil {
		l.queue.Remove(c.place)
		c.place = nil
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
