package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

// addCompletions has the shell complete each command's arguments and flags by their names, so
// that a WORKFLOW or a --project is completed in the same way wherever it stands.
func addCompletions(root *cobra.Command, folder *string) {
	statuses := []string{string(engine.Running), string(engine.Waiting), string(engine.Succeeded), string(engine.Failed), string(engine.Cancelled)}
	flags := map[string]cobra.CompletionFunc{
		"workflow": fromHome(folder, cobra.ShellCompDirectiveNoFileComp, workflowChoices),
		"project":  fromHome(folder, cobra.ShellCompDirectiveNoFileComp, func(h *home.Home, _ *cobra.Command) []string { return h.ProjectNames() }),
		"status":   cobra.FixedCompletions(statuses, cobra.ShellCompDirectiveNoFileComp),
		"starter": func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return described(workflows.Starters()), cobra.ShellCompDirectiveNoFileComp
		},
	}
	// These fail only for a flag that is missing or has been seen to.
	_ = root.MarkPersistentFlagDirname("home")
	for _, command := range root.Commands() {
		for name, complete := range flags {
			if command.Flags().Lookup(name) != nil {
				_ = command.RegisterFlagCompletionFunc(name, complete)
			}
		}
		if command.ValidArgs == nil && command.ValidArgsFunction == nil {
			command.ValidArgsFunction = argumentCompletion(strings.Fields(command.Use)[1:], folder)
		}
	}
}

// argumentCompletion completes the arguments that a command's usage line names.
func argumentCompletion(names []string, folder *string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var name string
		if len(args) < len(names) || len(names) > 0 && strings.Contains(names[len(names)-1], "...") {
			name = strings.Trim(names[min(len(args), len(names)-1)], "[].")
		}
		switch name {
		case "WORKFLOW":
			// The shell offers files where no name fits.
			return fromHome(folder, cobra.ShellCompDirectiveDefault, workflowChoices)(command, args, typed)
		case "COLLECTION":
			collections := func(h *home.Home, _ *cobra.Command) []string { return h.CollectionNames() }
			return fromHome(folder, cobra.ShellCompDirectiveNoFileComp, collections)(command, args, typed)
		case "DIR":
			return nil, cobra.ShellCompDirectiveFilterDirs
		case "PATH", "PATH|URL":
			return nil, cobra.ShellCompDirectiveDefault
		default:
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
	}
}

// fromHome offers those of a home's names that begin with what was typed.
func fromHome(folder *string, directive cobra.ShellCompDirective, choices func(*home.Home, *cobra.Command) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		h, err := home.Read(*folder)
		if err != nil {
			return nil, directive
		}
		return slices.DeleteFunc(choices(h, command), func(choice string) bool {
			return !strings.HasPrefix(strings.ToLower(choice), strings.ToLower(typed))
		}), directive
	}
}

func workflowChoices(h *home.Home, command *cobra.Command) []string {
	// A command that lacks one of these flags has it empty.
	project, _ := command.Flags().GetString("project")
	channel, _ := command.Flags().GetString("channel")
	return described(h.Catalog.In(h.ProjectFor(project, channel)).List())
}

func described(definitions []*workflows.Definition) []string {
	var choices []string
	for _, definition := range definitions {
		choices = append(choices, cobra.CompletionWithDesc(definition.Name, show.OneLine(definition.Summary())))
	}
	return choices
}
