package work

import (
	"context"

	"github.com/bobbin/bobbin/engine"
)

// Searcher searches collections. The caller has checked who may read them.
type Searcher interface {
	// Search returns the best passages of all the collections together. An error
	// wraps an *engine.Failure, as a Model's does.
	Search(ctx context.Context, search engine.Search) ([]engine.Passage, error)
}

func (s Services) search(ctx context.Context, search engine.Search) (*engine.Found, error) {
	if s.Searcher == nil || len(search.Collections) == 0 {
		return &engine.Found{}, nil
	}
	passages, err := s.Searcher.Search(ctx, search)
	if err != nil {
		return nil, err
	}
	return &engine.Found{Passages: passages}, nil
}
