package api

import (
	"errors"
	"net/http"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

type workflow struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Format      engine.Format   `json:"format"`
	Version     string          `json:"version"`
	Outline     *engine.Outline `json:"outline,omitempty"`
}

type workflowList struct {
	Workflows []workflow `json:"workflows"`
}

func describe(definition *workflows.Definition) workflow {
	return workflow{Name: definition.Name, Description: definition.Description, Format: definition.Format, Version: definition.Version}
}

func (s Server) listWorkflows(w http.ResponseWriter, r *http.Request) {
	list := workflowList{[]workflow{}}
	for _, definition := range s.Bot.Catalog(r.FormValue("project")).List() {
		list.Workflows = append(list.Workflows, describe(definition))
	}
	answer(w, http.StatusOK, list)
}

func (s Server) readWorkflow(w http.ResponseWriter, r *http.Request) {
	if definition := s.workflow(w, r, r.FormValue("project")); definition != nil {
		described := describe(definition)
		described.Outline = &engine.Outline{Boxes: definition.Outline.Boxes, Arrows: append([]engine.Arrow{}, definition.Outline.Arrows...)}
		answer(w, http.StatusOK, described)
	}
}

// workflow returns the one that a request's path names, or else has refused the request.
func (s Server) workflow(w http.ResponseWriter, r *http.Request, project string) *workflows.Definition {
	catalog, name := s.Bot.Catalog(project), r.PathValue("workflow")
	definition, err := catalog.Get(name)
	if errors.Is(err, workflows.ErrBroken) {
		refuse(w, http.StatusConflict, "the workflow has errors; see bobbin validate")
	} else if err != nil {
		refuse(w, http.StatusNotFound, source.Unknown("workflow", name, workflows.Names(catalog.List())))
	}
	return definition
}
