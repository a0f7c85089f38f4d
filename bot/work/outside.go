package work

import (
	"context"
	"errors"

	"github.com/bobbin/bobbin/engine"
)

// Web makes HTTP requests.
type Web interface{}

// Mailer sends email.
type Mailer interface{}

// Sandbox runs Python.
type Sandbox interface{}

// Librarian adds to collections and reads their documents.
type Librarian interface{}

func (Services) request(context.Context, Job) (*engine.Response, error) {
	return nil, errors.ErrUnsupported
}
func (Services) mail(context.Context, Job) error { return errors.ErrUnsupported }
func (Services) runCode(context.Context, engine.Code) (*engine.Object, error) {
	return nil, errors.ErrUnsupported
}
func (Services) ingest(context.Context, Job) (*engine.Object, error) {
	return nil, errors.ErrUnsupported
}
func (Services) documents(context.Context, engine.DocumentQuery) (*engine.Object, error) {
	return nil, errors.ErrUnsupported
}
