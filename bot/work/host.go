package work

import (
	"context"
	"errors"

	"github.com/bobbin/bobbin/engine"
)

// Host is the machine that nodes run on.
type Host interface{}

// Providers are the models that nodes name.
type Providers interface{}

// Preflight checks models against their providers' catalogs.
func (Services) Preflight(context.Context, engine.Preflight) (warnings []string, _ error) {
	return nil, errors.ErrUnsupported
}

func (Services) onHost(context.Context, Job, *engine.TaskDone) error { return errors.ErrUnsupported }
