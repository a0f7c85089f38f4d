package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

func newCancelCommand(folder *string) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "cancel ID",
		Short: "Cancel a run that is working or waiting",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			h, err := readHome(*folder)
			if err != nil {
				return err
			}
			return h.withBook(command.Context(), args[0], func(book runBook) error {
				switch run, err := book.order(command.Context(), args[0], cancelVerb); {
				case errors.Is(err, errNoWorker):
					return exit{exitWaiting, err}
				case err != nil:
					return err
				case asJSON:
					return printJSON(command.OutOrStdout(), run)
				case !run.Status.Ended():
					fmt.Fprintln(command.OutOrStdout(), "The run will stop once the node that must finish has.")
				default:
					fmt.Fprintf(command.OutOrStdout(), "The run has ended: %s.\n", run.Status)
				}
				return nil
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the run as JSON")
	return command
}

func newResumeCommand(folder *string) *cobra.Command {
	var flags turnFlags
	command := &cobra.Command{
		Use:   "resume ID",
		Short: "Take up a run of nodes that failed or was cancelled",
		Long: "Runs again what did not succeed, and follows the run until it ends or needs a person. A run of bobbin run\n" +
			"goes on in this process, even from a gate at which it was left waiting. The exit codes are those of run.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			h, err := openHome(*folder)
			switch {
			case err != nil:
				return err
			case isLocalRun(args[0]):
				return resumeLocal(command, h, args[0], flags)
			case len(flags.answers) > 0:
				return usageError("--answer is only for a run of bobbin run; the server's runs are answered in their chats")
			default:
				return resumeServed(command, h, args[0], flags.asJSON)
			}
		},
	}
	flags.addTo(command)
	return command
}

func resumeServed(command *cobra.Command, h *home, id string, asJSON bool) error {
	ctx := command.Context()
	return h.withBook(ctx, id, func(book runBook) error {
		run, err := book.order(ctx, id, resumeVerb)
		_, follows := book.(*server)
		for err == nil && follows && run.Status == engine.Running {
			run, err = book.read(ctx, id, true)
		}
		if errors.Is(err, errNoWorker) {
			return exit{exitWaiting, err}
		} else if err != nil {
			return err
		}
		return exitWith(run.Status, printRun(command.OutOrStdout(), run, asJSON))
	})
}

func resumeLocal(command *cobra.Command, h *home, id string, flags turnFlags) error {
	var run *engine.Run
	var definition *workflows.Definition
	err := h.withBook(command.Context(), id, func(book runBook) (err error) {
		if run, err = book.(storeBook).ReadRun(command.Context(), id); err == nil {
			definition, err = book.(storeBook).DefinitionOf(command.Context(), run)
		}
		return err
	})
	if err != nil {
		return err
	}
	// Its gate went with the command that showed it, and is asked again.
	if cancelIdle(run, definition.Workflow); !run.Resumable() {
		return bot.ErrNotResumable
	}
	h.origin = workflows.ProjectOf(definition.Path)
	return takeTurn(command, h, definition.Name, flags.asStarterOf(run), func(ctx context.Context, l *local) error {
		if err := l.bot.Keep(ctx, run, definition); err != nil {
			return err
		}
		_, err := l.bot.Resume(ctx, id)
		return err
	})
}
