package bot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// conversation is a thread's state while a worker holds it, with the changes that
// have not been committed yet. Each part that can be large has its own field in
// the store, and is written only when it changes.
type conversation struct {
	id store.Conversation
	head
	vars    *engine.Object
	history history
	// turns are the runs that have not ended, oldest first.
	turns   []*turn
	parcels map[int]*parcel
	queued  map[int]*message

	pending    store.Change
	storedHead []byte
	// justEnded holds the runs whose records are still among the pending changes.
	justEnded map[string]*engine.Run
}

// head is the small part of a conversation.
type head struct {
	stamp
	Place  chat.Place `json:"place"`
	Direct bool       `json:"direct,omitempty"`
	// Born is when the conversation began, and LastRun when its latest run did,
	// in milliseconds.
	Born    int64 `json:"born"`
	LastRun int64 `json:"last_run,omitempty"`
	// Counter is the last number given to a parcel, a queued message or a picker.
	Counter int `json:"counter,omitempty"`

	// Workflow takes the next message that names none.
	Workflow string `json:"workflow,omitempty"`
	// Holder is the agent of that workflow that takes it, if there is one.
	Holder string `json:"holder,omitempty"`
	// Speakers have addressed the bot here.
	Speakers []chat.UserID `json:"speakers,omitempty"`
	Pickers  []*picker     `json:"pickers,omitempty"`

	// Queue holds the messages that wait for their turn, in order.
	Queue []int `json:"queue,omitempty"`
	// Refused holds the notices of those who have found the queue full.
	Refused map[chat.UserID]*overflow `json:"refused,omitempty"`
	// Outbox holds the parcels that have not been delivered, in order.
	Outbox []int `json:"outbox,omitempty"`
	// Cards are the posted messages that may yet be changed, by their parcels' numbers.
	Cards map[int]card `json:"cards,omitempty"`
}

// turn is a run that has not ended, with the messages that show it.
type turn struct {
	stamp
	Run *engine.Run `json:"run"`
	// Pauses are the run's questions and approvals, by their waits' ids.
	Pauses   map[int]*pause     `json:"pauses,omitempty"`
	Streams  map[string]*stream `json:"streams,omitempty"`
	Progress *progress          `json:"progress,omitempty"`
	// Superseded is set once the conversation has started over, so that this run no
	// longer decides its holder.
	Superseded bool `json:"superseded,omitempty"`
	// Started is the wait of the last task that may have changed the outside world.
	Started int `json:"started,omitempty"`
	// Listed is the run's entry among its person's open runs, once it has one.
	Listed *openRun `json:"listed,omitempty"`

	// changed is set until the next commit, and stored once the store has any of it.
	changed, stored   bool
	progressNotBefore time.Time
}

func loadConversation(snapshot store.Snapshot) (*conversation, error) {
	c := &conversation{
		id: snapshot.Conversation, vars: &engine.Object{}, history: snapshot.State[historyField],
		parcels: map[int]*parcel{}, queued: map[int]*message{}, storedHead: snapshot.State[headField],
	}
	c.head = head{stamp: current, Born: time.Now().UnixMilli()}
	if c.storedHead != nil {
		stored, err := decode[head](c.storedHead)
		if err != nil {
			return nil, err
		}
		c.head = *stored
	}
	// Backwards, so that each turn comes before its steps.
	for _, field := range slices.Backward(slices.Sorted(maps.Keys(snapshot.State))) {
		if err := c.loadField(field, snapshot.State[field]); err != nil {
			return nil, fmt.Errorf("field %s: %w", field, err)
		}
	}
	slices.Reverse(c.turns)
	return c, nil
}

func (c *conversation) loadField(field string, data []byte) error {
	kind, name, _ := strings.Cut(field, "/")
	number, _ := strconv.Atoi(name)
	switch kind + "/" {
	case varsField + "/":
		return c.vars.UnmarshalJSON(data)
	case turnField:
		t, err := decode[turn](data)
		if err == nil {
			t.Run.Steps, t.stored = map[string]*engine.Step{}, true
			c.turns = append(c.turns, t)
		}
		return err
	case stepField:
		serial, step, _ := strings.Cut(name, "/")
		return unmarshalInto(c.turn(threadID(c.id)+"-"+serial).Run.Steps, step, data)
	case parcelField:
		return unmarshalInto(c.parcels, number, data)
	case queuedField:
		return unmarshalInto(c.queued, number, data)
	default:
		return nil
	}
}

func unmarshalInto[K comparable, V any](into map[K]*V, key K, data []byte) error {
	into[key] = new(V)
	return json.Unmarshal(data, into[key])
}

// turn returns the turn of a run that has not ended, or nil.
func (c *conversation) turn(run string) *turn {
	return c.findTurn(func(t *turn) bool { return t.Run.ID == run })
}

// findTurn returns the newest turn that matches, or nil.
func (c *conversation) findTurn(matches func(*turn) bool) *turn {
	for _, t := range slices.Backward(c.turns) {
		if matches(t) {
			return t
		}
	}
	return nil
}

// busy reports whether a turn is advancing.
func (c *conversation) busy() bool {
	return c.findTurn(func(t *turn) bool { return t.Run.Status == engine.Running }) != nil
}

func (c *conversation) next() int {
	c.Counter++
	return c.Counter
}

// write sets a field with the next commit. Nil deletes it.
func (c *conversation) write(field string, data []byte) {
	if c.pending.State == nil {
		c.pending.State = map[string][]byte{}
	}
	c.pending.State[field] = data
}

// setTimer sets or, with a zero time, clears a timer with the next commit.
func (c *conversation) setTimer(name string, at time.Time, body mail) {
	body.stamp = current
	c.pending.Timers = slices.DeleteFunc(c.pending.Timers, func(t store.Timer) bool { return t.Name == name })
	c.pending.Timers = append(c.pending.Timers, store.Timer{Name: name, At: at, Body: encode(body)})
}

func (c *conversation) setAlarm(a alarm, at time.Time) { c.setTimer(a.name(), at, mail{Alarm: &a}) }

// takeChange returns all that has changed since it was last called.
func (c *conversation) takeChange() store.Change {
	for _, t := range c.turns {
		if t.changed {
			t.changed = false
			c.write(turnField+serialOf(t.Run.ID), encode(t.withoutSteps()))
		}
	}
	c.forgetIdleCards()
	if encoded := encode(&c.head); !bytes.Equal(encoded, c.storedHead) {
		c.storedHead = encoded
		c.write(headField, encoded)
	}
	change := c.pending
	c.pending, c.justEnded = store.Change{}, nil
	if c.findTurn(func(t *turn) bool { return t.Run.FindWait(isApproval) != nil }) == nil {
		change.Keep = conversationLifetime
	}
	return change
}

func (t *turn) withoutSteps() *turn {
	small, run := *t, *t.Run
	small.Run, run.Steps = &run, nil
	return &small
}

func stepFieldOf(run *engine.Run, step string) string {
	return stepField + serialOf(run.ID) + "/" + step
}

// set adds an entry to a map that may be nil, as it is after loading.
func set[K cmp.Ordered, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
