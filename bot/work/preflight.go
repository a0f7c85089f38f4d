package work

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// Catalog maps the ids of a server's models to the efforts that each takes, if it tells.
type Catalog map[string][]string

// Cataloguer is a Model whose server can list its models.
type Cataloguer interface {
	// Catalog fails as Complete does.
	Catalog(ctx context.Context) (Catalog, error)
}

// maxMisfits is how many wrong models one failure names.
const maxMisfits = 10

// Preflight is CheckModels, unless the operator has switched it off.
func (s Services) Preflight(ctx context.Context, preflight engine.Preflight) (warnings []string, _ error) {
	if s.Providers.NoPreflight {
		return nil, nil
	}
	return s.CheckModels(ctx, preflight)
}

// CheckModels checks pinned models and their efforts against their providers' catalogs, each
// of which it reads at most once. Its error is an *engine.Failure that names what is wrong.
func (s Services) CheckModels(ctx context.Context, preflight engine.Preflight) (warnings []string, _ error) {
	catalogs := map[string]Catalog{}
	var misfits []string
	for _, use := range preflight.Uses {
		chosen, err := s.resolve(use.ModelChoice)
		if err != nil {
			misfits = append(misfits, fmt.Sprintf("node %q: %s", use.Node, err))
			continue
		}
		warnings = append(warnings, chosen.warnings...)
		server, lists := chosen.server.(Cataloguer)
		if !lists || !chosen.pinned && (chosen.Effort == "" || chosen.Model == "") {
			continue
		}
		catalog, read := catalogs[chosen.Provider]
		if !read {
			if catalog, err = server.Catalog(ctx); err != nil {
				why := failureOf(err, engine.FailProvider, "its catalog could not be read")
				warnings = append(warnings, fmt.Sprintf("the models of the provider %q were not checked: %s", chosen.Provider, why))
			}
			catalogs[chosen.Provider] = catalog
		}
		if misfit := catalog.judge(chosen); misfit != "" {
			misfits = append(misfits, fmt.Sprintf("node %q, provider %q: %s", use.Node, chosen.Provider, misfit))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings), misfitFailure(slices.Compact(misfits))
}

// judge says what is wrong with a choice, if anything. A nil catalog finds nothing.
func (c Catalog) judge(chosen resolved) string {
	switch efforts, listed := c[chosen.Model]; {
	case c != nil && chosen.pinned && !listed:
		return source.Unknown("model", chosen.Model, slices.Sorted(maps.Keys(c)))
	case chosen.Effort != "" && len(efforts) > 0 && !slices.Contains(efforts, chosen.Effort):
		return fmt.Sprintf("the model %q does not take the effort %q, only %s", chosen.Model, chosen.Effort, strings.Join(efforts, ", "))
	}
	return ""
}

func misfitFailure(misfits []string) error {
	if len(misfits) == 0 {
		return nil
	}
	if more := len(misfits) - maxMisfits; more > 0 {
		misfits = append(misfits[:maxMisfits], fmt.Sprintf("and %d more", more))
	}
	return &engine.Failure{Kind: engine.FailNoModel, Message: "the preflight check failed: " + strings.Join(misfits, "; ")}
}
