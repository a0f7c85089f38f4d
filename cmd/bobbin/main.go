// Command bobbin runs YAML workflows in chat threads.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// The exit codes, besides 0.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitWaiting = 3
)

// exit ends the program with a code. Its error, if it has one, is printed.
type exit struct {
	code int
	err  error
}

func (e exit) Error() string { return fmt.Sprint(e.err) }

func usageError(format string, args ...any) error {
	return exit{exitUsage, fmt.Errorf(format, args...)}
}

func main() {
	root := newRootCommand()
	// An error before any command has begun is cobra's, about flags or arguments.
	code := exitUsage
	root.PersistentPreRun = func(*cobra.Command, []string) { code = exitFailed }
	command, err := root.ExecuteC()
	if err == nil {
		return
	}
	if stated, ok := errors.AsType[exit](err); ok {
		code, err = stated.code, stated.err
	} else if code == exitUsage {
		err = fmt.Errorf("%w\nSee %s --help", err, command.CommandPath())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bobbin:", err)
	}
	os.Exit(code)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "bobbin",
		Short:         "Bobbin runs YAML workflows in chat threads",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	folder := root.PersistentFlags().String("home", ".", "the `folder` with bobbin.yaml and workflows/")
	root.AddCommand(
		newServeCommand(folder),
		newValidateCommand(folder),
		newTestCommand(folder),
		newRunCommand(folder),
		newChatCommand(folder),
		newListCommand(folder),
		newRunsCommand(folder),
		newResumeCommand(folder),
		newCancelCommand(folder),
		newIngestCommand(folder),
		newDoctorCommand(folder),
		newInitCommand(folder),
		newGraphCommand(folder),
		newManifestCommand(),
		newSchemaCommand(),
		newVersionCommand(),
	)
	addVersionFlag(root)
	addCompletions(root, folder)
	return root
}

func printJSON[T any](out io.Writer, v T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
