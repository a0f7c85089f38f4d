package fakeslack

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// ResponseURL stands in for a method's name where calls to a response_url are meant.
const ResponseURL = "response_url"

// Always is the Fault.Times that never runs out.
const Always = -1

// Fault is a failure of one method. Set one of its first four fields.
type Fault struct {
	// Error answers ok:false with this code.
	Error string
	// RetryAfter answers 429.
	RetryAfter time.Duration
	// Status answers with this HTTP status and no body.
	Status int
	// LoseResponse carries the call out, and then drops the connection.
	LoseResponse bool

	// Containing restricts the fault to calls with this text in some argument.
	Containing string
	// Times is how many calls fail; 0 means one.
	Times int
}

type fault struct {
	Fault
	method string
}

// Fail makes the method's next calls fail. Faults apply in the order given, and
// the function returned withdraws what is left of this one.
func (s *Server) Fail(method string, with Fault) (heal func()) {
	s.t.Helper()
	s.mustKnow(method)
	if with.Times == 0 {
		with.Times = 1
	}
	f := &fault{with, method}
	s.locked(func() { s.faults = append(s.faults, f) })
	return func() { s.locked(func() { f.Times = 0 }) }
}

// Hold is one call that is kept waiting.
type Hold struct {
	server             *Server
	method, containing string
	applied            bool
	reached            bool
	released           chan struct{}
	release            sync.Once
}

// Hold keeps waiting the method's next call that has the text, which may be empty,
// in some argument. On release the call takes effect, even if its caller has gone.
func (s *Server) Hold(method, containing string) *Hold {
	s.t.Helper()
	return s.addHold(&Hold{method: method, containing: containing})
}

// HoldResponse is like Hold, but the call takes effect at once and only its answer waits.
func (s *Server) HoldResponse(method, containing string) *Hold {
	s.t.Helper()
	return s.addHold(&Hold{method: method, containing: containing, applied: true})
}

func (s *Server) addHold(h *Hold) *Hold {
	s.t.Helper()
	s.mustKnow(h.method)
	h.server, h.released = s, make(chan struct{})
	s.locked(func() { s.holds = append(s.holds, h) })
	return h
}

// Wait returns once a call is being held.
func (h *Hold) Wait() {
	h.server.t.Helper()
	h.server.WaitFor("a call of "+h.method+" to hold", func() bool {
		return read(h.server, func() bool { return h.reached })
	})
}

// Release lets the call go on.
func (h *Hold) Release() { h.release.Do(func() { close(h.released) }) }

func (h *Hold) block() {
	h.server.locked(func() {
		h.reached = true
		h.server.note("%s is held", h.method)
	})
	select {
	case <-h.released:
	case <-h.server.ctx.Done():
	}
}

func (s *Server) mustKnow(method string) {
	s.t.Helper()
	if _, known := methods[method]; !known && method != ResponseURL {
		s.t.Fatalf("fakeslack: there is no method %q", method)
	}
}

// response is an HTTP answer. The zero response drops the connection.
type response struct {
	status     int
	retryAfter time.Duration
	body       object
}

func rateLimited(wait time.Duration) response {
	return response{http.StatusTooManyRequests, wait, object{"ok": false, "error": "ratelimited"}}
}

// answer counts a call, subjects it to holds and faults, and runs apply under the lock.
func (s *Server) answer(w http.ResponseWriter, method string, args arguments, apply func() response) {
	var hold *Hold
	s.locked(func() {
		i := slices.IndexFunc(s.holds, func(h *Hold) bool { return h.method == method && args.contain(h.containing) })
		if i >= 0 {
			hold = s.holds[i]
			s.holds = slices.Delete(s.holds, i, i+1)
		}
	})
	if hold != nil && !hold.applied {
		hold.block()
	}
	var answer response
	var body []byte
	s.locked(func() {
		answer = s.applyWithFaults(method, args, apply)
		body = encode(answer.body)
		s.count(method, answer)
	})
	if hold != nil && hold.applied {
		hold.block()
	}

	if answer.status == 0 {
		panic(http.ErrAbortHandler)
	}
	if answer.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(answer.retryAfter.Seconds()))))
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(answer.status)
	if answer.body != nil {
		_, _ = w.Write(body)
	}
}

func (s *Server) applyWithFaults(method string, args arguments, apply func() response) response {
	i := slices.IndexFunc(s.faults, func(f *fault) bool {
		return f.method == method && f.Times != 0 && args.contain(f.Containing)
	})
	if i < 0 {
		return apply()
	}
	f := s.faults[i]
	if f.Times > 0 {
		f.Times--
	}
	switch {
	case f.LoseResponse:
		apply()
		return response{}
	case f.RetryAfter > 0:
		return rateLimited(f.RetryAfter)
	case f.Status != 0:
		return response{status: f.Status}
	default:
		return response{status: http.StatusOK, body: object{"ok": false, "error": f.Error}}
	}
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
