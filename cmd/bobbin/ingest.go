package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/bot/collections"
)

// Documents are read first and then stored together, so that the store's file is held
// only briefly. A batch ends at either bound.
const (
	batchDocuments = 50
	batchTime      = time.Second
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
				return usageError("%w; it comes before the paths", err)
			}
			h, err := openHome(*folder)
			if err != nil {
				return err
			}
			var origins []origin
			for _, arg := range args[1:] {
				origins = append(origins, h.origins(arg)...)
			}
			job := ingestion{home: h, collection: args[0], errors: command.ErrOrStderr()}
			var options collections.Options
			if err := h.useWeaviate(&options); err != nil {
				return err
			}
			if options.Shared {
				job.weaviate = collections.New(options)
			}
			if err := job.run(command.Context(), origins); err != nil {
				return err
			}
			return job.report(command.OutOrStdout())
		},
	}
}

// ingestion is one ingest command's work.
type ingestion struct {
	home           *home
	collection     string
	errors         io.Writer
	stored, failed int
	// weaviate takes the documents when no server does. It is nil with the embedded index.
	weaviate *collections.Library
}

func (j *ingestion) run(ctx context.Context, origins []origin) error {
	bar := progressbar.NewOptions(len(origins),
		progressbar.OptionSetWriter(j.errors), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(j.collection), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn stops nothing, here and below.
	hideBar := func() {
		if isTerminal(os.Stderr) {
			_ = bar.Clear()
		}
	}
	defer hideBar()
	var batch []collections.Ingested
	began := time.Now()
	for i, from := range origins {
		if from.isIn(j.collection) {
			hideBar()
			fmt.Fprintf(j.errors, "%s: skipped, since the collection's folder is indexed as it is\n", from.name)
		} else if document, err := from.document(ctx); err != nil {
			hideBar()
			fmt.Fprintf(j.errors, "%s: %v\n", from.name, err)
			j.failed++
		} else {
			batch = append(batch, document)
		}
		if len(batch) > 0 && (len(batch) == batchDocuments || time.Since(began) > batchTime || i == len(origins)-1) {
			if err := j.store(ctx, batch); err != nil {
				return err
			}
			batch, began = nil, time.Now()
		}
		_ = bar.Add(1)
	}
	return nil
}

func (j *ingestion) store(ctx context.Context, batch []collections.Ingested) error {
	var served bool
	err := j.home.withShelf(ctx, j.home.logger(slog.LevelError), func(to shelf) error {
		_, served = to.(*server)
		for _, document := range batch {
			if err := to.Put(ctx, j.collection, document); err != nil {
				return fmt.Errorf("storing %s: %w", document.Source, err)
			}
			j.stored++
		}
		return nil
	})
	if err != nil || served || j.weaviate == nil {
		return err
	}
	if err := j.weaviate.Publish(ctx, j.collection, batch); err != nil {
		return fmt.Errorf("the documents could not be put into the index at WEAVIATE_URL: %w", err)
	}
	return nil
}

func (j *ingestion) report(out io.Writer) error {
	noun := "documents"
	if j.stored == 1 {
		noun = "document"
	}
	if j.failed == 0 {
		fmt.Fprintf(out, "Ingested %d %s into %s.\n", j.stored, noun, j.collection)
		return nil
	}
	fmt.Fprintf(out, "Ingested %d %s into %s; %d could not be read.\n", j.stored, noun, j.collection, j.failed)
	return exit{code: exitFailed}
}
