package steps

import (
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/common"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var approvalKind = kind{
	fields:      []string{"message", "approvers", "edit", "expires_in", "allow_self"},
	unsupported: []string{"attachments"},
	pauses:      true,
	load:        loadApproval,
}

const day = 24 * time.Hour

// approval waits for a decision, by named approvers or by the person in the chat.
type approval struct {
	message   text
	draft     text
	editable  bool
	approvers engine.Audience
	allowSelf bool
	// lifetime is zero without named approvers.
	lifetime time.Duration
}

var _ resumer = (*approval)(nil)

func loadApproval(l *loader, fields source.Fields) action {
	approvers := fields.Get("approvers")
	a := &approval{
		message:   l.requiredText(fields, "message"),
		draft:     l.text(fields.Get("edit")),
		editable:  fields.Get("edit").Present(),
		allowSelf: fields.Get("allow_self").Bool(false),
		lifetime:  fields.Get("expires_in").Duration(time.Hour, 30*day, 3*day),
	}
	clean := approvers.Checkpoint()
	a.approvers = common.Audience(approvers.FieldsWithout(unsupportedApproverKeys, "roles", "members"), l.home)
	// A list that was left empty must not turn into approval by the requester.
	if a.approvers.Empty() && approvers.Written() && clean() {
		approvers.Key().Errorf(`"approvers" names nobody; add roles or members, or remove it to let the person in the chat decide`)
	}
	if !approvers.Written() {
		a.lifetime = 0
		for _, name := range []string{"expires_in", "allow_self"} {
			if field := fields.Get(name); field.Present() {
				field.Key().Warnf(`%q has no effect without "approvers"`, name)
			}
		}
	}
	return a
}

func (*approval) branches() []string {
	return []string{string(engine.Approved), string(engine.Rejected), string(engine.TimedOut)}
}

func (a *approval) outputs() []string {
	names := []string{"branch", "approver", "reason", "decided_at"}
	if a.editable {
		names = append(names, "text", "edited")
	}
	return names
}

func (a *approval) start(v visit) (*value.Object, error) {
	r := renderer{visit: v}
	request := engine.Approval{Message: r.text(a.message), Approvers: a.approvers, AllowSelf: a.allowSelf}
	input := value.NewObject().Set("message", request.Message)
	if a.editable {
		request.Draft = new(r.text(a.draft))
		input.Set("edit", *request.Draft)
	}
	if r.note(checkOutput(input)); r.err != nil {
		return nil, r.err
	}
	v.record().Input = input
	v.RequestApproval(v.step.name, request, a.lifetime)
	return nil, nil
}

func (a *approval) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	verdict := outcome.Verdict
	approver := verdict.By.Email
	if approver == "" {
		approver = verdict.By.ID
	}
	output := value.NewObject().
		Set("branch", string(verdict.Ruling)).Set("approver", approver).
		Set("reason", verdict.Reason).Set("decided_at", verdict.At.Format(time.RFC3339))
	switch {
	case verdict.Edit != nil:
		output.Set("text", *verdict.Edit).Set("edited", true)
	case a.editable:
		output.Set("text", v.record().Input.At("edit")).Set("edited", false)
	}
	return output, nil
}
