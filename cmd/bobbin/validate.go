package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

func newValidateCommand(folder *string) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check the home, or the given files and folders",
		Long:  "Prints every problem with its place and its source line. Exits with 1 if any is an error.",
		RunE: func(command *cobra.Command, paths []string) error {
			h, err := readHome(*folder)
			if err != nil {
				return err
			}
			problems := h.validate(paths)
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
	return command
}

type validation struct {
	OK       bool            `json:"ok"`
	Problems source.Problems `json:"problems"`
}

func (h *home) validate(paths []string) source.Problems {
	if len(paths) == 0 {
		return h.problems()
	}
	var problems source.Problems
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
			if !checked[filepath.Clean(file)] {
				checked[filepath.Clean(file)] = true
				problems = append(problems, h.validateFile(file)...)
			}
		}
	}
	return problems
}

// filesUnder returns a file itself, or the files in a folder and in its workflows/.
func filesUnder(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	own, _ := workflows.Files(path)
	nested, _ := workflows.Files(filepath.Join(path, "workflows"))
	return append(own, nested...)
}

func (h *home) validateFile(path string) source.Problems {
	content, problems := workflows.ReadFile(path)
	switch {
	case problems != nil:
	case filepath.Base(path) == settings.FileName:
		problems = settings.Load(path, content).Problems()
	case h.isAgentFile(path):
		problems = workflows.CheckAgent(workflows.AgentFile{Path: path, Text: string(content)}, h.names())
	default:
		_, problems = workflows.Load(path, content, h.names(), h.catalog.LibraryFor(path))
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
