package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bobbin/bobbin/adapters/terminal"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/workflows"
)

// localFlags are the flags that run and chat share.
type localFlags struct {
	as      string
	channel string
	project string
	verbose bool
	// thread is set for a conversation that goes on from an earlier command.
	thread string
}

func (f *localFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.as, "as", "", "be the person with this `email`, and not an admin")
	command.Flags().StringVar(&f.channel, "channel", "", "be in the channel with this `id`, for routes and access")
	command.Flags().StringVar(&f.project, "project", "", "work in the project with this `name`")
	command.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "log to standard error, with a provider's own error text")
}

// chooseIn is choose among the workflows of the project that the flags lead to.
func (h *home) chooseIn(flags localFlags, nameOrPath string) (*workflows.Definition, error) {
	h.settings.DefaultProject = h.projectFor(flags)
	return h.choose(nameOrPath)
}

func (h *home) projectFor(flags localFlags) string {
	return cmp.Or(flags.project, h.settings.RouteProjects[flags.channel], h.settings.DefaultProject)
}

// local is the whole bot around one conversation in the terminal, on a store of its own
// that ends with it. Its ledger and its last run go to the home's localState.
type local struct {
	bot      *bot.Bot
	terminal *terminal.Terminal
	// rested is signalled whenever the bot has nothing left to do.
	rested chan struct{}
	close  func()

	mu     sync.Mutex
	status engine.Status
	// run is the latest run, which may be read once the bot is closed.
	run     *engine.Run
	replies []string
}

func openLocal(h *home, flags localFlags, out io.Writer) (*local, error) {
	speaker, err := terminal.Account(flags.as)
	if err != nil {
		return nil, usageError("--as: %w", err)
	}
	if strings.ContainsAny(flags.channel, "-@ ") {
		return nil, usageError("--channel must be a channel's id, such as C024BE91L")
	}
	if _, known := h.settings.Projects[flags.project]; !known && flags.project != "" {
		return nil, usageError("%s", source.Unknown("project", flags.project, slices.Sorted(maps.Keys(h.settings.Projects))))
	}
	scratch, err := bolt.OpenScratch()
	if err != nil {
		return nil, err
	}
	l := &local{rested: make(chan struct{}, 1), terminal: terminal.New(terminal.Options{
		Out: out, Speaker: speaker, Styled: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "",
		OperatorName: cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")), Channel: flags.channel,
		Thread: cmp.Or(flags.thread, strings.ToLower(rand.Text()[:4])),
	})}

	config := h.botConfig()
	config.Store, config.Platforms, config.Observer = scratch, []chat.Platform{l.terminal}, l
	config.Rehearsal, config.DefaultProject, config.Projects = true, h.projectFor(flags), nil
	kept := h.localState()
	if kept.writable() {
		config.Ledger = kept
	}
	config.People.Entries = append(slices.Clip(config.People.Entries), people.Entry{
		Accounts: map[string]chat.UserID{terminal.Name: terminal.Operator}, Roles: []string{engine.Admin},
	})
	level := slog.LevelError
	if flags.verbose {
		level = slog.LevelInfo
	}
	config.Logger = h.logger(level)
	library, err := newLocalLibrary(h, scratch, config.Logger)
	if err != nil {
		scratch.Close()
		return nil, err
	}
	config.Services.Searcher, config.Services.Librarian = library, library
	l.bot = bot.New(config)

	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	// Run fails only if its store closes first.
	running.Go(func() { _ = l.bot.Run(ctx) })
	l.close = sync.OnceFunc(func() {
		stop()
		running.Wait()
		if config.Ledger != nil && l.run != nil {
			if err := l.keepRun(h, kept); err != nil {
				config.Logger.Error("the run could not be kept", "error", err)
			}
		}
		closeIntegrations(config.Services.Integrations)
		library.close()
		scratch.Close()
	})
	return l, nil
}

func (l *local) keepRun(h *home, kept *localState) error {
	ctx := context.Background()
	definition, err := l.bot.DefinitionOf(ctx, l.run)
	if err != nil {
		return err
	}
	return kept.use(ctx, func(state store.Store) error { return h.bookOn(state).Keep(ctx, l.run, definition) })
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Advanced implements bot.Observer.
func (l *local) Advanced(run *engine.Run, effects []engine.Effect) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run, l.status = run, run.Status
	for _, effect := range effects {
		if say, ok := effect.(engine.Say); ok {
			l.replies = append(l.replies, say.Text)
		}
	}
}

// Rested implements bot.Observer.
func (l *local) Rested(chat.Place) {
	select {
	case l.rested <- struct{}{}:
	default:
	}
}

// waiting reports whether the latest run waits for a person.
func (l *local) waiting() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status == engine.Waiting
}

func (l *local) start(ctx context.Context, workflow, text string, body *engine.Object, options engine.Options) error {
	if err := l.bot.Start(ctx, l.terminal.Event(text), workflow, body, options); err != nil {
		return fmt.Errorf("starting the run: %w", err)
	}
	return nil
}

// say types a line, and reports whether the bot is now at work on it.
func (l *local) say(ctx context.Context, line string) (bool, error) {
	return l.terminal.Type(ctx, l.bot, line)
}
