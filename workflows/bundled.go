package workflows

import "slices"

// IsStarter reports whether a definition is one of the bundled ones, and not a home's copy.
func (d *Definition) IsStarter() bool { return slices.Contains(starters(), d) }
