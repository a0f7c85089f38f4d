package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// Check finds out whether the server has a model or, for no id, the one in the options. It
// spends tokens, on a reply of one word, only if the server does not list the model.
func (m *Model) Check(ctx context.Context, id string) error {
	id = cmp.Or(id, m.options.Model)
	catalog, err := m.Catalog(ctx)
	if _, listed := catalog[id]; listed || id == "" {
		return err
	}
	call := engine.ModelCall{
		Choice:   &engine.ModelChoice{Model: id},
		Messages: []engine.Message{{Role: engine.RoleUser, Text: "Reply with the one word OK."}},
	}
	_, err = m.Complete(ctx, call, nil)
	if failure, ok := errors.AsType[*engine.Failure](err); ok && catalog != nil {
		return fmt.Errorf("%w: %s", failure, source.Unknown("model", id, slices.Sorted(maps.Keys(catalog))))
	}
	return err
}
