// Command bobbin runs YAML workflows in chat threads.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
)

func main() {
	root := newRootCommand()
	// An error before any command has begun is cobra's, about flags or arguments.
	code := exit.Misused
	root.PersistentPreRun = func(*cobra.Command, []string) { code = exit.Failed }
	command, err := root.ExecuteC()
	if err == nil {
		return
	}
	if stated, ok := errors.AsType[exit.Error](err); ok {
		code, err = stated.Code, stated.Err
	} else if code == exit.Misused {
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
