package smtp

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"

	"github.com/bobbin/bobbin/engine"
)

// unsent is the error of a mail that certainly went to nobody, with its cause for the log.
func unsent(ctx context.Context, asked string, cause error) error {
	return fmt.Errorf("%w: %w", whyUnsent(ctx, asked, cause), cause)
}

// whyUnsent words a cause. Asked is what the server was last asked to accept.
func whyUnsent(ctx context.Context, asked string, cause error) *engine.Failure {
	failure := &engine.Failure{Kind: engine.FailProvider}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	switch code := replyCode(cause); {
	case code != 0:
		failure.Transient, failure.Message = code/100 == 4, fmt.Sprintf("the mail server refused %s with code %d", asked, code)
	case untrusted:
		failure.Message = "the mail server's certificate is not trusted"
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Kind, failure.Message = engine.FailTimeout, "the mail server timed out"
	default:
		failure.Transient, failure.Message = true, "the connection to the mail server in SMTP_URL failed"
	}
	failure.Message += ", so nothing was sent"
	return failure
}

// replyCode is zero unless the error is a server's reply.
func replyCode(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}
