package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/doctor"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
)

func newDoctorCommand(folder *string) *cobra.Command {
	var asJSON bool
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check each connection and permission",
		Long: "Checks all that serve would use, with the same environment, and says how to fix what is wrong.\n" +
			"It changes nothing and posts nothing. Exits with 1 if any check fails.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if timeout <= 0 {
				return exit.Usage("--timeout must be above zero, such as 30s")
			}
			h, err := home.Read(*folder)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			found := doctor.Examine(ctx, h, timeout)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			if asJSON {
				err = show.JSON(command.OutOrStdout(), found)
			} else {
				_, err = fmt.Fprint(command.OutOrStdout(), found)
			}
			if err == nil && !found.OK {
				return exit.Error{Code: exit.Failed}
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	command.Flags().DurationVar(&timeout, "timeout", 20*time.Second, "how long each check may take")
	return command
}
