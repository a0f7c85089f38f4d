package main

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

// home is the folder that a team keeps in git.
type home struct {
	folder   string
	settings *settings.Settings
	catalog  *workflows.Catalog
	// origin is the project of a workflow that was given by its path, if it has one.
	origin string
}

// readHome loads a home, whatever problems its files have.
func readHome(folder string) (*home, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, usageError("the home %s is not a folder", folder)
	}
	path := filepath.Join(folder, settings.FileName)
	var content []byte
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		var problems source.Problems
		if content, problems = workflows.ReadFile(path); problems != nil {
			return nil, usageError("%s", problems[0].Summary())
		}
	}
	h := &home{folder: folder, settings: settings.Load(path, content)}
	projects := map[string]string{}
	for name, project := range h.settings.Projects {
		projects[name] = project.Folder(folder)
	}
	h.catalog = workflows.Open(workflows.Options{
		Folder: filepath.Join(folder, "workflows"), AgentFolder: filepath.Join(folder, "agents"),
		Root: folder, Projects: projects, Home: h.names(), Starters: h.settings.Starters,
	})
	return h, nil
}

// names returns the roles and models that workflows may name. While the settings have
// errors it accepts any, so that one mistake there is not reported in every workflow.
func (h *home) names() *engine.Home {
	if h.settings.Problems().HasErrors() {
		return nil
	}
	names := h.settings.Home()
	names.Collections = h.collectionNames()
	return names
}

// openHome loads a home whose settings can be used.
func openHome(folder string) (*home, error) {
	h, err := readHome(folder)
	if err == nil && h.settings.Problems().HasErrors() {
		return nil, invalid("the settings have errors", h.settings.Problems())
	}
	return h, err
}

func invalid(what string, problems source.Problems) error {
	return usageError("%s\n%s", what, strings.TrimSuffix(problems.String(), "\n"))
}

// problems returns all that is wrong with the settings and the workflows.
func (h *home) problems() source.Problems {
	h.settings.CheckWorkflows(func(name string) bool {
		return slices.ContainsFunc(append(h.projectNames(), ""), func(project string) bool {
			_, err := h.catalog.In(project).Get(name)
			return !errors.Is(err, workflows.ErrUnknown)
		})
	}, workflows.Names(h.catalog.List()))
	return append(h.settings.Problems(), h.catalog.Problems()...)
}

func (h *home) projectNames() []string { return slices.Sorted(maps.Keys(h.settings.Projects)) }

// ownWorkflows lists those that a project has and the home has not.
func (h *home) ownWorkflows(project string) []*workflows.Definition {
	return slices.DeleteFunc(h.catalog.In(project).List(), func(definition *workflows.Definition) bool {
		shared, _ := h.catalog.Get(definition.Name)
		return shared == definition
	})
}

// choose returns the workflow that a name or a file's path stands for. A file
// becomes the home's only workflow.
func (h *home) choose(nameOrPath string) (*workflows.Definition, error) {
	catalog := h.catalog.In(h.settings.DefaultProject)
	definition, err := catalog.Get(nameOrPath)
	switch {
	case err == nil:
		return definition, nil
	case errors.Is(err, workflows.ErrBroken):
		return nil, invalid("the workflow has errors", catalog.ProblemsOf(nameOrPath))
	case filepath.Ext(nameOrPath) == "" && filepath.Base(nameOrPath) == nameOrPath:
		return nil, usageError("%s", source.Unknown("workflow", nameOrPath, workflows.Names(catalog.List())))
	}
	definition, problems := workflows.LoadFile(nameOrPath, h.names(), catalog.LibraryFor(nameOrPath))
	if definition == nil {
		return nil, invalid("the workflow cannot be used", problems)
	}
	h.catalog, h.origin = workflows.Only(definition), workflows.ProjectOf(nameOrPath)
	return definition, nil
}
