package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/adapters/discord"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/workflows"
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
				return usageError("--timeout must be above zero, such as 30s")
			}
			h, err := readHome(*folder)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			found := h.examine(ctx, timeout)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			found.redact(h.secrets())
			if asJSON {
				err = printJSON(command.OutOrStdout(), diagnosis{OK: found.count(failed) == 0, Checks: found})
			} else {
				_, err = fmt.Fprint(command.OutOrStdout(), found)
			}
			if err == nil && found.count(failed) > 0 {
				return exit{code: exitFailed}
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	command.Flags().DurationVar(&timeout, "timeout", 20*time.Second, "how long each check may take")
	return command
}

// check looks at one thing. It returns nothing if that thing is not in use.
type check struct {
	name string
	run  func(context.Context) findings
}

// doctor holds what its checks share.
type doctor struct {
	*home
	workflows []*workflows.Definition
	services  work.Services
	log       *slog.Logger
	// slack and discord sign in once. They return nothing for a platform without a token.
	slack, discord func() ([]connection, error)
	guilds         func() ([]discord.Guild, error)
}

// examine runs all the checks at once, and returns their findings in a fixed order.
func (h *home) examine(ctx context.Context, timeout time.Duration) findings {
	found := h.checkFiles()
	if h.settings.Problems().HasErrors() {
		return append(found, warn("the rest was not checked, since it depends on the settings", "").of("everything else"))
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	d := &doctor{home: h, workflows: h.everyWorkflow(), services: h.botConfig().Services, log: slog.New(slog.DiscardHandler)}
	defer closeIntegrations(d.services.Integrations)
	d.slack = sync.OnceValues(func() ([]connection, error) { return connectSlack(ctx, d.log) })
	d.discord = sync.OnceValues(func() ([]connection, error) { return connectDiscord(ctx, h.settings.Guilds, d.log) })
	d.guilds = sync.OnceValues(func() ([]discord.Guild, error) { return signedIn[*discord.Platform](d.discord).Guilds(ctx) })

	checks := slices.Concat(d.platformChecks(), d.storeChecks(), d.modelChecks(), d.serviceChecks(), d.channelChecks(), d.peopleChecks())
	results := make([]findings, len(checks))
	var running sync.WaitGroup
	for i, c := range checks {
		running.Go(func() { results[i] = c.await(ctx, timeout) })
	}
	running.Wait()
	return append(found, slices.Concat(results...)...)
}

// await does not rely on the check to heed its context.
func (c check) await(ctx context.Context, timeout time.Duration) findings {
	result := make(chan findings, 1)
	go func() { result <- c.run(ctx) }()
	var found findings
	select {
	case found = <-result:
	case <-ctx.Done():
	}
	// What a check says after its time is only an echo of that.
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		found = findings{fail(fmt.Sprint("no answer within ", timeout), "check its address and the network, or allow longer with --timeout")}
	}
	for i := range found {
		if found[i].Name == "" {
			found[i].Name = c.name
		}
	}
	return found
}

// one makes a check that has a single finding.
func one(name string, run func(context.Context) finding) check {
	return check{name, func(ctx context.Context) findings { return findings{run(ctx)} }}
}

// needing names the workflows that pass a test.
func (d *doctor) needing(needs func(*workflows.Definition) bool) users {
	var all users
	for _, definition := range d.workflows {
		if needs(definition) {
			all = append(all, definition)
		}
	}
	return all
}

// users are the workflows that need something.
type users []*workflows.Definition

func (u users) String() string { return listOf(workflows.Names(u)) }

// lack is the finding for something that they need and that is not there. A starter is no
// reason to fail, since the team may never run it.
func (u users) lack(detail, fix string) finding {
	detail += "; needed by " + u.String()
	if slices.ContainsFunc(u, func(definition *workflows.Definition) bool { return !definition.IsStarter() }) {
		return fail(detail, fix)
	}
	return warn(detail, fix)
}
