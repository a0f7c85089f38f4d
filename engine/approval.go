package engine

import "time"

// Approval is a request for a person's decision.
type Approval struct {
	Message string `json:"message"`
	// Draft is the text that the approver may change. Nil means there is none.
	Draft *string `json:"draft,omitempty"`
	// Approvers may decide. If it is empty, the person who started the run does.
	Approvers Audience `json:"approvers,omitzero"`
	// AllowSelf lets that person decide if they are among the approvers.
	AllowSelf bool `json:"allow_self,omitempty"`
}

// RequestApproval makes a step wait for a decision. With a lifetime of zero the
// request never expires.
func (p *Pass) RequestApproval(step string, approval Approval, lifetime time.Duration) {
	wait := &Wait{Step: step, Approval: &approval}
	if lifetime > 0 {
		wait.Until = p.Now.Add(lifetime)
	}
	p.emit(RequestApproval{Wait: p.open(wait)})
}

// Decision is a person's word on an approval. The caller has checked that they
// may give it. One that comes after the expiry times the approval out instead.
type Decision struct {
	Wait    int
	Approve bool
	By      User
	Reason  string
	// Draft is the approver's version of the draft. Nil leaves it as it was.
	Draft *string
}

func (d Decision) apply(p *Pass) {
	wait := p.Run.Wait(d.Wait)
	if wait == nil || wait.Approval == nil {
		return
	}
	if wait.Overdue(p.Now) {
		p.settle(wait, &Verdict{Ruling: TimedOut})
		return
	}
	verdict := &Verdict{Ruling: Rejected, By: d.By, Reason: d.Reason}
	if d.Approve {
		verdict.Ruling = Approved
	}
	if original := wait.Approval.Draft; original != nil && d.Draft != nil && *d.Draft != *original {
		verdict.Edit = d.Draft
	}
	p.settle(wait, verdict)
}

func (p *Pass) settle(wait *Wait, verdict *Verdict) {
	verdict.Wait, verdict.At = wait.ID, p.Now
	p.Step(wait.Step).Verdict = verdict
	p.resume(wait, Outcome{Verdict: verdict})
}

// Verdict is how an approval was settled.
type Verdict struct {
	Wait   int       `json:"wait"`
	Ruling Ruling    `json:"ruling"`
	At     time.Time `json:"at"`
	// By is empty after a timeout.
	By     User   `json:"by,omitzero"`
	Reason string `json:"reason,omitempty"`
	// Edit is the draft as the approver changed it, or nil if they did not.
	Edit *string `json:"edit,omitempty"`
}

// Ruling is one of the three ways in which an approval ends.
type Ruling string

// The rulings.
const (
	Approved Ruling = "approved"
	Rejected Ruling = "rejected"
	TimedOut Ruling = "timed_out"
)
