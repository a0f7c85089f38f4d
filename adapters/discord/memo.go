package discord

import "sync"

// memoSize is how many entries a memo is sure to keep. It never holds over twice that.
const memoSize = 8192

// memo is a map that forgets what has not been used for longest. Its zero value is
// empty, and it is safe for concurrent use.
type memo[V any] struct {
	mu         sync.Mutex
	young, old map[string]V
}

func (m *memo[V]) get(key string) (value V, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, ok = m.young[key]; ok {
		return value, true
	}
	if value, ok = m.old[key]; ok {
		m.keep(key, value)
	}
	return value, ok
}

func (m *memo[V]) put(key string, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keep(key, value)
}

func (m *memo[V]) keep(key string, value V) {
	if m.young == nil || len(m.young) >= memoSize {
		m.young, m.old = map[string]V{}, m.young
	}
	m.young[key] = value
}
