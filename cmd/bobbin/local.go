package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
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
	"github.com/bobbin/bobbin/store/bolt"
)

// localFlags are the flags that run and chat share.
type localFlags struct {
	as      string
	channel string
	verbose bool
}

func (f *localFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.as, "as", "", "be the person with this `email`, and not an admin")
	command.Flags().StringVar(&f.channel, "channel", "", "be in the channel with this `id`, for routes and access")
	command.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "log to standard error, with a provider's own error text")
}

// local is the whole bot around one conversation in the terminal, on a store of its
// own that ends with it.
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
	scratch, err := bolt.OpenScratch()
	if err != nil {
		return nil, err
	}
	l := &local{rested: make(chan struct{}, 1), terminal: terminal.New(terminal.Options{
		Out: out, Speaker: speaker, Styled: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "",
		OperatorName: cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")), Channel: flags.channel,
	})}

	config := h.botConfig()
	config.Store, config.Platforms, config.Observer = scratch, []chat.Platform{l.terminal}, l
	config.Rehearsal = true
	config.People.Entries = append(slices.Clip(config.People.Entries), people.Entry{
		Accounts: map[string]chat.UserID{terminal.Name: terminal.Operator}, Roles: []string{engine.Admin},
	})
	level := slog.LevelError
	if flags.verbose {
		level = slog.LevelInfo
	}
	config.Logger = newLogger(level)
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
		closeIntegrations(config.Services.Integrations)
		library.close()
		scratch.Close()
	})
	return l, nil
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

func (l *local) start(ctx context.Context, workflow, text string, body *engine.Object) error {
	if err := l.bot.Start(ctx, l.terminal.Event(text), workflow, body, engine.Options{}); err != nil {
		return fmt.Errorf("starting the run: %w", err)
	}
	return nil
}

// say types a line, and reports whether the bot is now at work on it.
func (l *local) say(ctx context.Context, line string) (bool, error) {
	return l.terminal.Type(ctx, l.bot, line)
}
