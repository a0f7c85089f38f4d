package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

func newValidateCommand(folder *string) *cobra.Command {
	var asJSON, live bool
	command := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check the home, or the given files and folders",
		Long:  "Prints every problem with its place and its source line. Exits with 1 if any is an error.",
		RunE: func(command *cobra.Command, paths []string) error {
			h, err := readHome(*folder)
			if err != nil {
				return err
			}
			definitions, problems := h.validate(paths)
			if live && !h.settings.Problems().HasErrors() {
				problems = append(problems, h.checkModels(command.Context(), definitions)...)
			}
			if asJSON {
				err = printJSON(command.OutOrStdout(), validation{OK: !problems.HasErrors(), Problems: append(source.Problems{}, problems...)})
			} else {
				_, err = fmt.Fprint(command.OutOrStdout(), problems, tally(problems))
			}
			if err == nil && problems.HasErrors() {
				return exit{code: exitFailed}
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the problems as JSON")
	command.Flags().BoolVar(&live, "live", false, "also check the models of nodes against their providers' catalogs")
	return command
}

type validation struct {
	OK       bool            `json:"ok"`
	Problems source.Problems `json:"problems"`
}

// validate returns the workflows that load, and all the problems.
func (h *home) validate(paths []string) (definitions []*workflows.Definition, problems source.Problems) {
	if len(paths) == 0 {
		return h.everyWorkflow(), h.problems()
	}
	checked := map[string]bool{}
	// Workflows are checked against the settings, so errors there matter to them.
	if own := h.settings.Problems(); own.HasErrors() {
		problems, checked[own[0].File] = own, true
	}
	for _, path := range paths {
		files := filesUnder(path)
		if len(files) == 0 {
			problems = append(problems, source.Unreadable(path, "the folder has no .yaml or .yml file"))
		}
		for _, file := range files {
			if checked[filepath.Clean(file)] {
				continue
			}
			checked[filepath.Clean(file)] = true
			definition, found := h.validateFile(file)
			if problems = append(problems, found...); definition != nil {
				definitions = append(definitions, definition)
			}
		}
	}
	return definitions, problems
}

// filesUnder returns a file itself, or the files in a folder and in its workflows/. The
// YAML in a project is not ours, apart from its own workflows.
func filesUnder(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	inProject, _ := workflows.Files(workflows.ProjectFolder(path))
	if _, err := os.Stat(filepath.Join(path, settings.FileName)); err != nil && len(inProject) > 0 {
		return inProject
	}
	own, _ := workflows.Files(path)
	nested, _ := workflows.Files(filepath.Join(path, "workflows"))
	return slices.Concat(own, nested, inProject)
}

// validateFile also returns the definition, if the file is a workflow that loads.
func (h *home) validateFile(path string) (*workflows.Definition, source.Problems) {
	content, problems := workflows.ReadFile(path)
	switch {
	case problems != nil:
		return nil, problems
	case filepath.Base(path) == settings.FileName:
		return nil, settings.Load(path, content).Problems()
	case h.isAgentFile(path):
		return nil, workflows.CheckAgent(workflows.AgentFile{Path: path, Text: string(content)}, h.names())
	default:
		return workflows.Load(path, content, h.names(), h.catalog.LibraryFor(path))
	}
}

// checkModels is the preflight of each workflow, even where the settings switch that off.
func (h *home) checkModels(ctx context.Context, definitions []*workflows.Definition) source.Problems {
	outside := h.botConfig().Services
	defer closeIntegrations(outside.Integrations)
	var problems source.Problems
	for _, definition := range definitions {
		warnings, err := outside.CheckModels(ctx, engine.Preflight{Uses: definition.Models})
		note := func(severity source.Severity, message string) {
			problems = append(problems, source.Problem{File: definition.Path, Line: 1, Column: 1, Severity: severity, Message: message})
		}
		for _, warning := range warnings {
			note(source.Warning, warning)
		}
		if err != nil {
			note(source.Error, err.Error())
		}
	}
	return problems
}

func (h *home) isAgentFile(path string) bool {
	folder, _ := filepath.Abs(filepath.Join(h.folder, "agents"))
	path, _ = filepath.Abs(path)
	within, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(within)
}

func tally(problems source.Problems) string {
	counts := map[source.Severity]int{}
	for _, problem := range problems {
		counts[problem.Severity]++
	}
	count := func(severity source.Severity) string {
		if counts[severity] == 1 {
			return fmt.Sprintf("1 %s", severity)
		}
		return fmt.Sprintf("%d %ss", counts[severity], severity)
	}
	switch {
	case len(problems) == 0:
		return "No problems.\n"
	case len(counts) == 1:
		return count(problems[0].Severity) + ".\n"
	default:
		return count(source.Error) + " and " + count(source.Warning) + ".\n"
	}
}
