package steps

import (
	"cmp"
	"strings"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/common"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var handoverKind = kind{fields: []string{"to", "message", "expires_in"}, pauses: true, load: loadHandover}

const (
	resolvedBranch         = "resolved"
	defaultHandoverMessage = "This conversation needs a person."
)

// handover is a handoff step: it gives the thread to people, until one of them resolves it.
type handover struct {
	to       engine.Audience
	message  text
	lifetime time.Duration
}

var _ resumer = (*handover)(nil)

func loadHandover(l *loader, fields source.Fields) action {
	h := &handover{message: l.text(fields.Get("message")), lifetime: loadLifetime(fields)}
	to := fields.Require("to")
	clean := to.Checkpoint()
	if h.to = common.Audience(to.Fields("roles", "members"), l.home); h.to.Empty() && to.Present() && clean() {
		to.Key().Errorf(`"to" names nobody; add roles or members`)
	}
	l.workflow.NeedPeople(h.to)
	return h
}

func (*handover) branches() []string { return []string{resolvedBranch, string(engine.TimedOut)} }

func (*handover) outputs() []string { return []string{"branch", "resolved_by", "resolved_at"} }

func (h *handover) start(v visit) (*value.Object, error) {
	message, err := h.message.render(v)
	if err != nil {
		return nil, err
	}
	message = cmp.Or(strings.TrimSpace(message), defaultHandoverMessage)
	v.record().Input = value.NewObject().Set("message", message)
	v.RequestApproval(v.step.name, engine.Approval{Message: message, Approvers: h.to, AllowSelf: true, Handoff: true}, h.lifetime)
	return nil, nil
}

func (*handover) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	verdict := outcome.Verdict
	branch, at := string(engine.TimedOut), ""
	if verdict.Ruling != engine.TimedOut {
		branch, at = resolvedBranch, verdict.At.Format(time.RFC3339)
		// A person has answered, so the run may end without a word.
		v.Run.Replied = true
	}
	return value.NewObject().Set("branch", branch).Set("resolved_by", decider(verdict)).Set("resolved_at", at), nil
}
