package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

const chatHelp = "Type help for the workflows, stop to cancel a run, /as EMAIL to be someone else, and /quit to leave."

func newChatCommand(folder *string) *cobra.Command {
	var flags localFlags
	command := &cobra.Command{
		Use:   "chat [WORKFLOW]",
		Short: "Hold a conversation in the terminal",
		Long:  "Holds a conversation on state of its own. A workflow that reads no message starts at once.\n" + chatHelp,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return runChat(command, *folder, strings.Join(args, ""), flags)
		},
	}
	flags.addTo(command)
	return command
}

func runChat(command *cobra.Command, folder, workflow string, flags localFlags) error {
	h, err := openHome(folder)
	if err != nil {
		return err
	}
	var chosen *workflows.Definition
	if workflow != "" {
		if chosen, err = h.choose(workflow); err != nil {
			return err
		}
		h.settings.DefaultWorkflow, h.settings.Routes = chosen.Name, nil
	}
	l, err := openLocal(h, flags, command.OutOrStdout())
	if err != nil {
		return err
	}
	defer l.close()

	ctx, cancel := context.WithCancel(command.Context())
	defer cancel()
	go h.catalog.Watch(ctx, func(change workflows.Change) { fmt.Fprint(command.ErrOrStderr(), change.Problems) })

	s := session{local: l, out: command.OutOrStdout(), interactive: isTerminal(os.Stdin)}
	if s.interactive {
		l.terminal.Note(chatHelp)
	}
	if s.working = chosen != nil && !chosen.ReadsMessage; s.working {
		if err := l.start(ctx, chosen.Name, "", nil); err != nil {
			return err
		}
	}
	return s.converse(ctx, command.InOrStdin())
}

// session passes typed lines to a local bot.
type session struct {
	*local
	out io.Writer
	// interactive is set when a person types. Lines from a file or a pipe each
	// wait until the bot has dealt with the one before.
	interactive bool
	working     bool
}

func (s *session) converse(ctx context.Context, in io.Reader) error {
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, engine.MaxOutput)
	lines := readLines(ctx, scanner)
	for lines != nil || s.working {
		next := lines
		if s.working && !s.interactive {
			next = nil
		} else if !s.working && s.interactive {
			fmt.Fprint(s.out, "> ")
		}
		select {
		case <-s.rested:
			s.working = false
		case line, more := <-next:
			if !more {
				lines = nil
			} else if quit, err := s.take(ctx, strings.TrimSpace(line)); quit || err != nil {
				return err
			}
		}
	}
	if err := scanner.Err(); err != nil {
		return fmt.Errorf("reading a line of at most %d KB: %w", engine.MaxOutput>>10, err)
	}
	return nil
}

func readLines(ctx context.Context, scanner *bufio.Scanner) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

func (s *session) take(ctx context.Context, line string) (quit bool, err error) {
	if line == "" {
		return false, nil
	}
	if s.interactive {
		fmt.Fprintln(s.out)
	} else {
		s.terminal.Note("> " + line)
	}
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "/quit", "/exit":
		return true, nil
	case "/as":
		s.become(strings.TrimSpace(rest))
		return false, nil
	default:
		working, err := s.say(ctx, line)
		s.working = s.working || working
		return false, err
	}
}

func (s *session) become(email string) {
	user, err := terminalUser(email)
	switch {
	case err != nil:
		s.terminal.Note(err.Error())
	case email == "":
		s.user = user
		s.terminal.Note("You are yourself again, an admin.")
	default:
		s.user = user
		s.terminal.Note("You are now " + email + ".")
	}
}
