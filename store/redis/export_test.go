package redis

import (
	"context"

	"github.com/bobbin/bobbin/store/internal/contract"
)

// OpenWith opens a store that has its own keys and other periods.
func OpenWith(ctx context.Context, options Options, prefix string, terms contract.Terms) (*Store, error) {
	return open(ctx, options, prefix, terms)
}
