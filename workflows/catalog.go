package workflows

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// Errors of Catalog.Get.
var (
	ErrUnknown = errors.New("no such workflow")
	// ErrBroken means that the workflow's file has errors, and has had them ever
	// since the catalog was opened.
	ErrBroken = errors.New("the workflow's file has errors")
)

// Options say where a catalog's workflows come from.
type Options struct {
	// Folder holds the workflow files. It need not exist.
	Folder string
	// AgentFolder holds the agents' files. It need not exist either.
	AgentFolder string
	Home        *engine.Home
	// Starters lists the bundled workflows even when the folder has its own.
	Starters bool
}

// Catalog is the current version of every workflow. Names are matched in any
// letter case. It is safe for concurrent use.
type Catalog struct {
	options Options
	// fixed is set for a catalog that has no folder.
	fixed bool

	// scanning guards the fields down to mu, and lets one Reload run at a time.
	scanning       sync.Mutex
	files          map[string]file
	folderProblems source.Problems
	// agents is replaced, never changed. agentProblems are those of all its files.
	agents        Agents
	agentProblems source.Problems

	mu sync.RWMutex
	// byName holds nil for a workflow that is broken.
	byName   map[string]*Definition
	problems source.Problems
}

// Open loads a folder's workflows. Files with errors are left out; see Problems.
func Open(options Options) *Catalog {
	c := &Catalog{options: options}
	c.Reload()
	return c
}

// Only returns a catalog of one definition, which never changes.
func Only(definition *Definition) *Catalog {
	return &Catalog{fixed: true, byName: map[string]*Definition{strings.ToLower(definition.Name): definition}}
}

// In returns the catalog as it is seen inside a project, whose own workflows hide others
// of their names. For an empty or unknown project, that is the catalog itself.
func (c *Catalog) In(_ string) *Catalog { return c }

// Get returns a workflow's latest good version.
func (c *Catalog) Get(name string) (*Definition, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	definition, exists := c.byName[strings.ToLower(name)]
	switch {
	case !exists:
		return nil, fmt.Errorf("%w: %q", ErrUnknown, name)
	case definition == nil:
		return nil, fmt.Errorf("%w: %q", ErrBroken, name)
	default:
		return definition, nil
	}
}

// List returns the workflows that can run, by name.
func (c *Catalog) List() []*Definition {
	c.mu.RLock()
	defer c.mu.RUnlock()
	var list []*Definition
	for _, name := range slices.Sorted(maps.Keys(c.byName)) {
		if definition := c.byName[name]; definition != nil {
			list = append(list, definition)
		}
	}
	return list
}

// Names returns the names of definitions.
func Names(definitions []*Definition) []string {
	var names []string
	for _, definition := range definitions {
		names = append(names, definition.Name)
	}
	return names
}

// Problems returns what is wrong with the files as they stand.
func (c *Catalog) Problems() source.Problems {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Clone(c.problems)
}

// ProblemsOf returns what is wrong with one workflow's file and with its agents'.
func (c *Catalog) ProblemsOf(name string) source.Problems {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	var problems source.Problems
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		if strings.EqualFold(nameOf(path), name) {
			problems = append(problems, c.files[path].allProblems(path)...)
		}
	}
	return problems
}

// Agents returns the agents' files as they were last read.
func (c *Catalog) Agents() Agents {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	return c.agents
}
