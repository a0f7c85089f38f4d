package engine

import "time"

// Retry is an author's policy for a step that fails.
type Retry struct {
	// Max is the number of extra attempts.
	Max int
	// Backoff is the wait before the first of them. It doubles each time.
	Backoff time.Duration
}

const (
	// A step with no policy still waits out a short Retry-After, this many times.
	courtesyRetries = 2
	maxCourtesyWait = time.Minute
	// maxRetryAfter is the longest that any step waits at a server's request.
	maxRetryAfter = 15 * time.Minute
)

// Retry arranges another attempt at a failed step, if the policy allows one, and
// reports whether it did. The attempt comes as a Continue with an empty outcome,
// which may happen before Retry returns. A nil policy is the author's silence.
func (p *Pass) Retry(step string, policy *Retry, failure *Failure) bool {
	record := p.Step(step)
	delay, allowed := policy.delay(record.Retries, failure)
	if !allowed {
		return false
	}
	record.Retries++
	if delay == 0 {
		p.workflow.Flow.Continue(p, step, Outcome{})
	} else {
		p.Sleep(step, delay)
	}
	return true
}

func (r *Retry) delay(retries int, failure *Failure) (time.Duration, bool) {
	asked := failure.RetryAfter
	switch {
	case failure.Kind == FailLimit || failure.Kind == FailNoModel:
		return 0, false
	case r == nil:
		return asked, asked > 0 && asked <= maxCourtesyWait && retries < courtesyRetries
	default:
		return max(r.Backoff<<retries, asked), retries < r.Max && asked <= maxRetryAfter
	}
}
