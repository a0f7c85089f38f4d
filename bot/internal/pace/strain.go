package pace

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// calmAfter is how long a rate stays crowded once nothing waits for it.
const calmAfter = 5 * time.Second

// strain is what this replica knows of the rates under which a platform has turned
// calls away.
type strain struct {
	mu     sync.Mutex
	byRate map[string]strained
}

// strained is a rate that allows no call before resumes, and is crowded until calms.
type strained struct{ resumes, calms time.Time }

func (s *strain) answered(rate chat.Rate, err error) {
	if busy, ok := errors.AsType[*chat.BusyError](err); ok && rate.Calls > 0 {
		resumes := time.Now().Add(busy.RetryAfter)
		s.extend(rate, strained{resumes: resumes, calms: resumes.Add(calmAfter)})
	}
}

// queued takes the budget's answer to a call. One that must wait keeps its rate crowded.
func (s *strain) queued(rate chat.Rate, err error) {
	if busy, ok := errors.AsType[*chat.BusyError](err); ok {
		s.extend(rate, strained{calms: time.Now().Add(busy.RetryAfter + calmAfter)})
	}
}

func (s *strain) extend(rate chat.Rate, to strained) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old, known := s.byRate[rate.Name]
	if !known {
		maps.DeleteFunc(s.byRate, func(_ string, other strained) bool { return time.Now().After(other.calms) })
	}
	s.byRate[rate.Name] = strained{resumes: later(old.resumes, to.resumes), calms: later(old.calms, to.calms)}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// pause is how much longer the platform wants no call, if it is positive.
func (s *strain) pause(rate chat.Rate) time.Duration { return time.Until(s.on(rate).resumes) }

func (s *strain) crowded(rate chat.Rate) bool { return time.Now().Before(s.on(rate).calms) }

func (s *strain) on(rate chat.Rate) strained {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byRate[rate.Name]
}
