package work

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Librarian adds to collections and reads their documents. The caller has checked who may.
// Both methods return the task's output and are safe to repeat, and the next search sees
// what they changed. Their errors wrap an *engine.Failure, as a Model's do.
type Librarian interface {
	// Add is given the content of each of the task's files, in order.
	Add(ctx context.Context, task engine.Ingest, files [][]byte) (*engine.Object, error)
	Documents(ctx context.Context, query engine.DocumentQuery) (*engine.Object, error)
}

const noLibrarian = "collections are not available here"

func (s Services) ingest(ctx context.Context, job Job) (*engine.Object, error) {
	if s.Librarian == nil {
		return nil, engine.Invalid(noLibrarian)
	}
	files, err := job.contents(ctx, job.Task.Ingest.Files)
	if err != nil {
		return nil, err
	}
	return s.Librarian.Add(ctx, *job.Task.Ingest, files)
}

func (s Services) documents(ctx context.Context, query engine.DocumentQuery) (*engine.Object, error) {
	if s.Librarian == nil {
		return nil, engine.Invalid(noLibrarian)
	}
	return s.Librarian.Documents(ctx, query)
}
