package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/scaffold"
)

func newInitCommand(folder *string) *cobra.Command {
	var names []string
	command := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Create a home with a first workflow",
		Long:    "Creates settings, a small workflow with its test, and schemas for your editor, in DIR or else in --home.\nA file that exists is left as it is.",
		Example: "  bobbin init team --starter quiz --starter expenses",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return scaffold.Create(command.OutOrStdout(), cmp.Or(strings.Join(args, ""), *folder), names)
		},
	}
	command.Flags().StringSliceVar(&names, "starter", nil, "also copy the bundled starter with this `name`; may be repeated")
	return command
}
