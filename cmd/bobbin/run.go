package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/adapters/terminal"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/engine"
)

// turnFlags are the flags that run and resume share.
type turnFlags struct {
	localFlags
	answers []string
	asJSON  bool
}

func (f *turnFlags) addTo(command *cobra.Command) {
	f.localFlags.addTo(command)
	command.Flags().StringArrayVar(&f.answers, "answer", nil, "type this `text` at the next pause")
	command.Flags().BoolVar(&f.asJSON, "json", false, "print the run as JSON, and not the conversation")
}

// asStarterOf puts the terminal's user back where they were when a run began.
func (f turnFlags) asStarterOf(run *engine.Run) turnFlags {
	place := bot.PlaceOf(run.ID)
	f.channel, f.thread, f.project = place.Channel, place.Thread, run.Request.Options.Project
	if f.as == "" && run.Request.User.ID != string(terminal.Operator) {
		f.as = run.Request.User.ID
	}
	return f
}

type runFlags struct {
	turnFlags
	inputs               []string
	options              engine.Options
	worktree, noWorktree bool
}

func newRunCommand(folder *string) *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run WORKFLOW [MESSAGE]",
		Short: "Run one turn of a workflow, given by name or as a file",
		Long: "Runs one turn in this process, on state of its own. Exits with 0 if the run succeeded, 1 if it failed\n" +
			"or was cancelled, 2 for wrong usage or an invalid workflow, and 3 if it is left waiting.",
		Example: `  bobbin run request --answer Software --answer "A diagram editor" --answer approve`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			return runWorkflow(command, *folder, args[0], strings.Join(args[1:], ""), flags)
		},
	}
	flags.addTo(command)
	command.Flags().StringArrayVar(&flags.inputs, "input", nil, "set input.body.KEY or $inputs.KEY, as `key=value`")
	command.Flags().StringVar(&flags.options.Provider, "provider", "", "give every node's turn to the provider with this `name`")
	command.Flags().BoolVar(&flags.worktree, "worktree", false, "run nodes in a git worktree of their own")
	command.Flags().BoolVar(&flags.noWorktree, "no-worktree", false, "run nodes in the project's folder, whatever the workflow says")
	command.Flags().BoolVar(&flags.options.NoPreflight, "no-preflight", false, "do not check nodes' models against their providers' catalogs")
	command.MarkFlagsMutuallyExclusive("worktree", "no-worktree")
	return command
}

func runWorkflow(command *cobra.Command, folder, workflow, message string, flags runFlags) error {
	body := &engine.Object{}
	for _, input := range flags.inputs {
		key, value, ok := strings.Cut(input, "=")
		if !ok || key == "" {
			return usageError("--input must be key=value, not %q", input)
		}
		body.Set(key, value)
	}
	h, err := openHome(folder)
	if err != nil {
		return err
	}
	definition, err := h.chooseIn(flags.localFlags, workflow)
	if err != nil {
		return err
	}
	if flags.worktree {
		flags.options.Isolation = "worktree"
	} else if flags.noWorktree {
		flags.options.Isolation = "none"
	}
	return takeTurn(command, h, definition.Name, flags.turnFlags, func(ctx context.Context, l *local) error {
		return l.start(ctx, definition.Name, message, body, flags.options)
	})
}

// takeTurn begins a run on a local bot, follows it until it rests, and reports it.
func takeTurn(command *cobra.Command, h *home, workflow string, flags turnFlags, begin func(context.Context, *local) error) error {
	transcript := command.OutOrStdout()
	if flags.asJSON {
		transcript = io.Discard
	}
	l, err := openLocal(h, flags.localFlags, transcript)
	if err != nil {
		return err
	}
	defer l.close()

	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)
	if err := begin(command.Context(), l); err != nil {
		return err
	}
	unused, err := l.answer(command.Context(), flags.answers, interrupts)
	if err != nil {
		return err
	}
	l.close()
	r := l.report(workflow, unused)
	if flags.asJSON {
		err = printJSON(command.OutOrStdout(), r)
	} else {
		printWarnings(command.ErrOrStderr(), r)
	}
	return exitWith(r.Status, err)
}

// answer types each answer once the run waits for it, until the run has ended or
// the answers are used up, and returns those that are left. An interrupt stops the
// run; a second one ends the program.
func (l *local) answer(ctx context.Context, answers []string, interrupts chan os.Signal) (unused []string, err error) {
	for working := true; err == nil; answers = answers[1:] {
		if working {
			select {
			case <-l.rested:
			case <-interrupts:
				signal.Stop(interrupts)
				if _, err = l.say(ctx, "stop"); err == nil {
					<-l.rested
				}
				return nil, err
			}
		}
		if len(answers) == 0 || !l.waiting() {
			break
		}
		l.terminal.Note("> " + answers[0])
		working, err = l.say(ctx, answers[0])
	}
	return answers, err
}
