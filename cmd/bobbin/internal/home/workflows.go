package home

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

// OwnWorkflows lists those that a project has and the home has not.
func (h *Home) OwnWorkflows(project string) []*workflows.Definition {
	return slices.DeleteFunc(h.Catalog.In(project).List(), func(definition *workflows.Definition) bool {
		shared, _ := h.Catalog.Get(definition.Name)
		return shared == definition
	})
}

// EveryWorkflow lists those of the home, and then each project's own.
func (h *Home) EveryWorkflow() []*workflows.Definition {
	definitions := h.Catalog.List()
	for _, project := range h.ProjectNames() {
		definitions = append(definitions, h.OwnWorkflows(project)...)
	}
	return definitions
}

// Choose returns the workflow that a name or a file's path stands for in a project, which
// becomes the default one. A file becomes the home's only workflow.
func (h *Home) Choose(project, nameOrPath string) (*workflows.Definition, error) {
	h.Settings.DefaultProject = project
	catalog := h.Catalog.In(project)
	definition, err := catalog.Get(nameOrPath)
	switch {
	case err == nil:
		return definition, nil
	case errors.Is(err, workflows.ErrBroken):
		return nil, exit.Problems("the workflow has errors", catalog.ProblemsOf(nameOrPath))
	case filepath.Ext(nameOrPath) == "" && filepath.Base(nameOrPath) == nameOrPath:
		return nil, exit.Usage("%s", source.Unknown("workflow", nameOrPath, workflows.Names(catalog.List())))
	}
	definition, problems := workflows.LoadFile(nameOrPath, h.Names(), catalog.LibraryFor(nameOrPath))
	if definition == nil {
		return nil, exit.Problems("the workflow cannot be used", problems)
	}
	h.Catalog, h.Origin = workflows.Only(definition), workflows.ProjectOf(nameOrPath)
	return definition, nil
}

// ProjectFor returns the project that is named, or else the channel's, or else the default one.
func (h *Home) ProjectFor(named, channel string) string {
	return cmp.Or(named, h.Settings.RouteProjects[channel], h.Settings.DefaultProject)
}

// CheckProject accepts the name of a project, or none.
func (h *Home) CheckProject(name string) error {
	if _, known := h.Settings.Projects[name]; !known && name != "" {
		return exit.Usage("%s", source.Unknown("project", name, h.ProjectNames()))
	}
	return nil
}
