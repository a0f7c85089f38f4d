package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/bobbin/bobbin/engine"
)

// explain words why no whole answer came.
func (e *exchange) explain(ctx context.Context, err error, timeout time.Duration) error {
	if refused, ok := errors.AsType[*engine.Failure](err); ok {
		return engine.Invalid("%s", e.scrub(refused.Message))
	}
	const unknown = ", and may or may not have been carried out; it was not sent again"
	timedOut, unsure := errors.Is(ctx.Err(), context.DeadlineExceeded), !e.repeatable && e.connected.Load()
	lookup, _ := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failure, subject := &engine.Failure{Kind: engine.FailProvider}, "the request to "+e.host
	switch {
	case unsure && timedOut:
		failure.Kind, failure.Message = engine.FailInterrupted, fmt.Sprint(subject, " timed out after ", timeout, unknown)
	case unsure:
		failure.Kind, failure.Message = engine.FailInterrupted, subject+" was interrupted"+unknown
	case timedOut:
		failure.Kind, failure.Message = engine.FailTimeout, fmt.Sprint(subject, " timed out after ", timeout)
	case lookup != nil && lookup.IsNotFound:
		failure.Message = "there is no host named " + e.scrub(lookup.Name)
	case untrusted:
		failure.Message = "the certificate of " + e.host + " is not trusted"
	case e.connected.Load():
		failure.Transient, failure.Message = true, subject+" got no whole answer"
	default:
		failure.Transient, failure.Message = true, e.host+" cannot be reached"
	}
	return e.because(failure, err)
}

// because adds a cause for the log, without the address and without any secret.
func (e *exchange) because(failure *engine.Failure, cause error) error {
	if addressed, ok := errors.AsType[*url.Error](cause); ok {
		cause = addressed.Err
	}
	return fmt.Errorf("%w: %.500s", failure, e.scrub(cause.Error()))
}
