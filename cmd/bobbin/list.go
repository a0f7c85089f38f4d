package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
)

func newListCommand(folder *string) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the workflows",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			h, err := home.Open(*folder)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 3, ' ', 0)
			for _, definition := range h.Catalog.List() {
				fmt.Fprintf(table, "%s\t%s\n", definition.Name, definition.Summary())
			}
			for _, project := range h.ProjectNames() {
				for i, definition := range h.OwnWorkflows(project) {
					if i == 0 {
						fmt.Fprintf(table, "\nIn the project %s:\n", project)
					}
					fmt.Fprintf(table, "%s\t%s\n", definition.Name, definition.Summary())
				}
			}
			if h.Catalog.Problems().HasErrors() {
				defer fmt.Fprintln(command.ErrOrStderr(), "Files with errors are left out; bobbin validate shows them.")
			}
			return table.Flush()
		},
	}
}
