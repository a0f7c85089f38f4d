package main

import (
	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/ingest"
)

func newIngestCommand(folder *string) *cobra.Command {
	return &cobra.Command{
		Use:   "ingest COLLECTION PATH|URL...",
		Short: "Add files, folders and web pages to a collection",
		Long: "Adds Markdown, text, HTML, PDF and CSV documents to a collection, through the running server if there is\n" +
			"one. Ingesting a file or an address again replaces it. Exits with 1 if any could not be read.",
		Example: "  bobbin ingest handbook policies/ https://example.com/travel.html",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := collections.CheckName(args[0]); err != nil {
				return exit.Usage("%w; it comes before the paths", err)
			}
			h, err := home.Open(*folder)
			if err != nil {
				return err
			}
			return ingest.Run(command.Context(), h, args[0], args[1:], command.OutOrStdout(), command.ErrOrStderr())
		},
	}
}
