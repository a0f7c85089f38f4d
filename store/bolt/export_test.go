package bolt

import (
	"context"

	"github.com/bobbin/bobbin/store/internal/contract"
)

// OpenWithTerms opens a store that has other periods and does not wait for the disk.
func OpenWithTerms(path string, terms contract.Terms) (*Store, error) {
	return open(path, false, terms)
}

// Entries counts what each bucket holds, leaving out meta and the empty ones.
func (s *Store) Entries() (map[string]int, error) {
	counts := map[string]int{}
	err := s.view(context.Background(), func(t *txn) {
		for _, b := range buckets {
			if n := t.bucket(b).Stats().KeyN; n > 0 && b != meta {
				counts[string(b)] = n
			}
		}
	})
	return counts, err
}

// Transactions counts the transactions that have been written to the file.
func (s *Store) Transactions() (n int, err error) {
	err = s.view(context.Background(), func(t *txn) { n = t.tx.ID() })
	return n, err
}

// StallWriter holds up all writes until resume is called.
func (s *Store) StallWriter() (resume func()) {
	stalled, resumed := make(chan struct{}), make(chan struct{})
	s.writes <- &write{done: make(chan error, 1), apply: func(*txn) {
		close(stalled)
		<-resumed
	}}
	<-stalled
	return func() { close(resumed) }
}

// SetFormat overwrites the file's format version.
func (s *Store) SetFormat(version string) error {
	return s.update(context.Background(), func(t *txn) { t.put(meta, formatKey, []byte(version)) })
}
