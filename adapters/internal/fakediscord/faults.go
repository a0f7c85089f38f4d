package fakediscord

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Always is the Fault.Times that never runs out.
const Always = -1

// Fault is a failure of one route. Set one of its first four fields.
type Fault struct {
	// Code answers with this one of Discord's error codes.
	Code int
	// RetryAfter answers 429.
	RetryAfter time.Duration
	// Status answers with this HTTP status and no body.
	Status int
	// LoseResponse carries the call out, and then drops the connection.
	LoseResponse bool

	// Applied carries the call out although it is answered with a failure.
	Applied bool
	// Global makes a 429 one of the global rate.
	Global bool
	// Containing restricts the fault to calls with this text in their path or JSON.
	Containing string
	// Times is how many calls fail; 0 means one.
	Times int
}

type fault struct {
	Fault
	route Route
}

// Fail makes the route's next calls fail. Faults apply in the order given, and the
// function returned withdraws what is left of this one.
func (s *Server) Fail(route Route, with Fault) (heal func()) {
	s.t.Helper()
	if _, known := refusals[with.Code]; !known {
		s.t.Fatalf("fakediscord: the error code %d is not known", with.Code)
	}
	with.Times = cmp.Or(with.Times, 1)
	f := &fault{with, route}
	s.locked(func() { s.faults = append(s.faults, f) })
	return func() { s.locked(func() { f.Times = 0 }) }
}

// RevokeToken makes Discord reject the bot's token from now on, and closes its connections.
func (s *Server) RevokeToken() {
	s.locked(func() { s.revoked = true })
	s.Disconnect(closeBadToken)
}

func (s *Server) withFaults(r *request, apply func() response) response {
	i := slices.IndexFunc(s.faults, func(f *fault) bool { return f.route == r.route && f.Times != 0 && r.contains(f.Containing) })
	if i < 0 {
		return apply()
	}
	f := s.faults[i]
	if f.Times > 0 {
		f.Times--
	}
	if f.Applied || f.LoseResponse {
		apply()
	}
	switch {
	case f.LoseResponse:
		return response{}
	case f.RetryAfter > 0:
		return tooMany(f.RetryAfter, f.Global)
	case f.Status != 0:
		return response{status: f.Status}
	default:
		return refuse(f.Code)
	}
}

// Hold is one call that is kept waiting.
type Hold struct {
	server           *Server
	route            Route
	containing       string
	applied, reached bool
	released         chan struct{}
	release          sync.Once
}

// Hold keeps waiting the route's next call that has the text, which may be empty, in
// its path or JSON. On release the call takes effect, even if its caller has gone.
func (s *Server) Hold(route Route, containing string) *Hold {
	return s.addHold(&Hold{route: route, containing: containing})
}

// HoldResponse is like Hold, but the call takes effect at once and only its answer waits.
func (s *Server) HoldResponse(route Route, containing string) *Hold {
	return s.addHold(&Hold{route: route, containing: containing, applied: true})
}

func (s *Server) addHold(h *Hold) *Hold {
	h.server, h.released = s, make(chan struct{})
	s.locked(func() { s.holds = append(s.holds, h) })
	return h
}

func (s *Server) takeHold(r *request) (hold *Hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.holds, func(h *Hold) bool { return h.route == r.route && r.contains(h.containing) }); i >= 0 {
		hold = s.holds[i]
		s.holds = slices.Delete(s.holds, i, i+1)
	}
	return hold
}

// Wait returns once a call is being held.
func (h *Hold) Wait() {
	h.server.t.Helper()
	h.server.WaitFor("a call of "+string(h.route)+" to hold", func() bool {
		return read(h.server, func() bool { return h.reached })
	})
}

// Release lets the call go on.
func (h *Hold) Release() { h.release.Do(func() { close(h.released) }) }

func (h *Hold) block() {
	h.server.locked(func() {
		h.reached = true
		h.server.note("%s is held", h.route)
	})
	select {
	case <-h.released:
	case <-h.server.ctx.Done():
	}
}
