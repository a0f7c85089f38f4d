package bolt

import (
	"slices"

	"github.com/bobbin/bobbin/store"
)

func (t *txn) setTimer(id store.Conversation, timer store.Timer) {
	key := append(conversationKey(id), digest(timer.Name, "")...)
	t.clearTimer(key)
	if !timer.At.IsZero() {
		at := momentOf(timer.At).bytes()
		t.put(timers, key, slices.Concat(at, timer.Body))
		t.put(alarms, slices.Concat(at, key), encodeConversation(id))
	}
}

func (t *txn) clearTimer(key []byte) {
	if stored := t.get(timers, key); stored != nil {
		t.delete(alarms, slices.Concat(stored[:momentSize], key))
		t.delete(timers, key)
	}
}

// fireTimers turns a batch of due timers into mail.
func (s *Store) fireTimers(t *txn) {
	for _, alarm := range t.due(alarms) {
		key := alarm.key[momentSize:]
		s.deliver(t, decodeConversation(alarm.value), detach(t.get(timers, key)[momentSize:]))
		t.clearTimer(key)
	}
}
