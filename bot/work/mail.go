package work

import (
	"context"
	"net/mail"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
)

// Mailer sends email.
type Mailer interface {
	// Domains are those, in lower case, at which anyone may be written to.
	Domains() []string
	// Send hands a mail over at most once, for all of its recipients or for none. An error
	// wraps an *engine.Failure, and any kind but FailInterrupted means that nothing was sent.
	Send(ctx context.Context, mail engine.Mail) error
}

func (s Services) mail(ctx context.Context, job Job) error {
	switch mailer := s.Mailer.(type) {
	case nil:
		return engine.Invalid("no mail server is configured; set SMTP_URL, as in smtp://user:password@mail.example.com:587")
	case Unusable:
		return mailer.Send(ctx, *job.Task.Mail)
	}
	if len(job.Task.Mail.To) == 0 {
		return engine.Invalid("the mail has no recipient")
	}
	for _, address := range job.Task.Mail.To {
		if err := s.checkRecipient(ctx, job, address); err != nil {
			return err
		}
	}
	return s.Mailer.Send(ctx, *job.Task.Mail)
}

func (s Services) checkRecipient(ctx context.Context, job Job, address string) error {
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
		return engine.Invalid("%.100q is not one email address, so nothing was sent", address)
	}
	// Some servers read % and ! as a route to another domain.
	local, domain, _ := strings.Cut(address, "@")
	if slices.Contains(s.Mailer.Domains(), domain) && !strings.ContainsAny(local, "%!") {
		return nil
	}
	if job.IsMember != nil {
		if member, err := job.IsMember(ctx, address); member || err != nil {
			return err
		}
	}
	return engine.Invalid("%.254s is not a member and is not allowed by email.domains in bobbin.yaml, so nothing was sent", address)
}
