package bolt

import (
	"math"
	"slices"
	"time"
)

const (
	// sweepDelay lets expired values gather, so that one transaction deletes many.
	// Reads ignore a value from the moment of its expiry.
	sweepDelay = time.Minute
	// dueBatch is the most timers or expired values that one transaction handles.
	dueBatch = 512
)

// expiry is the end of a lifetime that starts now. A lifetime of zero has none.
func (t *txn) expiry(lifetime time.Duration) moment {
	if lifetime == 0 {
		return never
	}
	return t.now.add(lifetime)
}

// live returns the contents of an expiring value, if there is one and it lives.
func (t *txn) live(stored []byte) ([]byte, bool) {
	if stored == nil || readMoment(stored) <= t.now {
		return nil, false
	}
	return stored[momentSize:], true
}

func (t *txn) putExpiring(b bucket, key, value []byte, expiry moment) {
	t.deleteExpiring(b, key)
	t.put(b, key, append(expiry.bytes(), value...))
	if expiry != never {
		t.put(deadlines, deadlineKey(b, key, expiry), []byte(b))
	}
}

func (t *txn) deleteExpiring(b bucket, key []byte) {
	if stored := t.get(b, key); stored != nil {
		t.delete(deadlines, deadlineKey(b, key, readMoment(stored)))
		t.delete(b, key)
	}
}

func deadlineKey(b bucket, key []byte, expiry moment) []byte {
	return slices.Concat(expiry.bytes(), key, []byte(b))
}

// stateExpired reports whether a conversation's state only awaits the sweep.
func (t *txn) stateExpired(id []byte) bool {
	stored := t.get(idle, id)
	return stored != nil && readMoment(stored) <= t.now
}

// endIdleness stops a conversation's expiry, or completes it if it is too late.
func (t *txn) endIdleness(id []byte) {
	if t.stateExpired(id) {
		t.deleteFirst(states, id, math.MaxInt)
	}
	t.deleteExpiring(idle, id)
}

// sweep deletes a batch of what has expired.
func (t *txn) sweep() {
	for _, deadline := range t.due(deadlines) {
		b := bucket(deadline.value)
		key := deadline.key[momentSize : len(deadline.key)-len(b)]
		if b == idle {
			t.endIdleness(key)
		} else {
			t.deleteExpiring(b, key)
		}
	}
}

type entry struct{ key, value []byte }

// due returns a batch of the entries, in a bucket ordered by time, whose time has come.
func (t *txn) due(b bucket) []entry {
	var entries []entry
	for key, value := range t.scan(b, nil) {
		if readMoment(key) > t.now || len(entries) == dueBatch {
			break
		}
		entries = append(entries, entry{key, value})
	}
	return entries
}

// earliest returns the first moment in a bucket ordered by time.
func (t *txn) earliest(b bucket) moment {
	for key := range t.scan(b, nil) {
		return readMoment(key)
	}
	return never
}
