package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/adapters/api"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/report"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

type runsFlags struct {
	filter bot.RunFilter
	limit  int
	asJSON bool
}

func newRunsCommand(folder *string) *cobra.Command {
	var flags runsFlags
	command := &cobra.Command{
		Use:   "runs [ID]",
		Short: "List the latest runs, or show one",
		Long:  "Lists the server's runs, newest first. With no server running, those of bobbin run are among them.\nWith an id, shows that run's steps.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			h, err := readHome(*folder)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return listRuns(command.Context(), h, flags, command.OutOrStdout())
			}
			return h.withBook(command.Context(), args[0], func(book runBook) error {
				run, err := book.read(command.Context(), args[0], false)
				if err != nil {
					return err
				}
				return printRun(command.OutOrStdout(), run, flags.asJSON)
			})
		},
	}
	command.Flags().StringVar(&flags.filter.Workflow, "workflow", "", "list only the runs of the workflow with this `name`")
	command.Flags().StringVar((*string)(&flags.filter.Status), "status", "", "list only the runs with this `status`")
	command.Flags().IntVar(&flags.limit, "limit", 20, "list at most this `number` of runs")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return command
}

func listRuns(ctx context.Context, h *home, flags runsFlags, out io.Writer) error {
	if flags.limit < 1 || flags.limit > api.MaxRuns {
		return usageError("--limit is a number from 1 to %d", api.MaxRuns)
	}
	if err := flags.filter.Check(); err != nil {
		return usageError("%w", err)
	}
	runs, served := []report.Summary{}, false
	gather := func(book runBook) error {
		_, served = book.(*server)
		more, err := book.list(ctx, flags.filter, flags.limit)
		runs = append(runs, more...)
		return err
	}
	var err error
	if h.hasState() {
		err = h.withServerBook(ctx, gather)
	}
	if local := h.localState(); err == nil && !served && local.exists() {
		err = local.use(ctx, func(state store.Store) error { return gather(h.bookOn(state)) })
	}
	if err != nil {
		return err
	}
	slices.SortStableFunc(runs, func(a, b report.Summary) int { return b.StartedAt.Compare(a.StartedAt) })
	if runs = runs[:min(len(runs), flags.limit)]; flags.asJSON {
		return printJSON(out, runs)
	}
	if len(runs) == 0 {
		_, err := fmt.Fprintln(out, "There are no such runs.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWORKFLOW\tSTATUS\tSTARTED\tTOOK\tCOST\tSOURCE\tBY")
	for _, run := range runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", run.ID, run.Workflow, run.Status, run.StartedAt.Local().Format(time.DateTime),
			took(run.Status, run.DurationMS), cost(run.Usage), run.Source, oneLine(cmp.Or(run.User.Email, run.User.Name)))
	}
	return table.Flush()
}

func printRun(out io.Writer, run report.Run, asJSON bool) error {
	if asJSON {
		return printJSON(out, run)
	}
	fmt.Fprintf(out, "%s: %s\nRun %s, started %s from %s\n", run.Workflow, run.Status, run.ID, run.StartedAt.Local().Format(time.DateTime), run.Source)
	for _, line := range append([]string{run.Error}, run.Warnings...) {
		if line != "" {
			fmt.Fprintln(out, printable(line))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nSTEP\tSTATUS\tTOOK\tCOST\tOUTPUT")
	for _, name := range slices.SortedFunc(maps.Keys(run.Steps), func(a, b string) int {
		return cmp.Or(cmp.Compare(run.Steps[a].Order, run.Steps[b].Order), cmp.Compare(a, b))
	}) {
		step := run.Steps[name]
		output, _ := json.Marshal(step.Output)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", name, step.Status, took(step.Status, step.DurationMS), cost(step.Usage), oneLine(cmp.Or(step.Error, string(output))))
	}
	if run.Resumable {
		fmt.Fprintln(table, "\nTo go on from where it stopped: bobbin resume", run.ID)
	}
	return table.Flush()
}

func took(status engine.Status, milliseconds int64) string {
	if !status.Ended() {
		return "-"
	}
	return (time.Duration(milliseconds) * time.Millisecond).String()
}

func cost(usage engine.Usage) string {
	if usage.Cost == 0 {
		return "-"
	}
	return fmt.Sprintf("$%.4f", usage.Cost)
}

// printable keeps people's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func oneLine(text string) string {
	const most = 80
	line := []rune(strings.Join(strings.Fields(printable(text)), " "))
	if len(line) > most {
		line = append(line[:most-1], '…')
	}
	return string(line)
}
