package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/engine"
)

type runFlags struct {
	localFlags
	inputs  []string
	answers []string
	asJSON  bool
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
	command.Flags().StringArrayVar(&flags.inputs, "input", nil, "set input.body.KEY, as `key=value`")
	command.Flags().StringArrayVar(&flags.answers, "answer", nil, "type this `text` at the next pause")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print the run as JSON, and not the conversation")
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
	definition, err := h.choose(workflow)
	if err != nil {
		return err
	}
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
	if err := l.start(command.Context(), definition.Name, message, body); err != nil {
		return err
	}
	unused, err := l.answer(command.Context(), flags.answers, interrupts)
	if err != nil {
		return err
	}
	l.close()
	r := l.report(definition.Name, unused)
	if flags.asJSON {
		err = printJSON(command.OutOrStdout(), r)
	} else {
		printWarnings(command.ErrOrStderr(), r)
	}
	if code := exitCode(r.Status); err == nil && code != 0 {
		return exit{code: code}
	}
	return err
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
