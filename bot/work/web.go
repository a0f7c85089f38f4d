package work

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Web makes HTTP requests.
type Web interface {
	// Request is given the content of each attachment, in order. It sends a request that is
	// not repeatable at most once. An error wraps an *engine.Failure, as a Model's does.
	Request(ctx context.Context, request engine.WebRequest, attached [][]byte) (engine.Response, error)
}

func (s Services) request(ctx context.Context, job Job) (*engine.Response, error) {
	if s.Web == nil {
		return nil, engine.Invalid("web requests are not available here")
	}
	attached, err := job.contents(ctx, job.Task.Web.Attachments)
	if err != nil {
		return nil, err
	}
	response, err := s.Web.Request(ctx, *job.Task.Web, attached)
	if err != nil {
		return nil, err
	}
	return &response, nil
}
