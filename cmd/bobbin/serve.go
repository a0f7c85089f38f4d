package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/bobbin/bobbin/adapters/api"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

func newServeCommand(folder *string) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the bot",
		Long:  "Runs the bot and its HTTP routes. The environment says which platforms and which store to use.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			h, err := openHome(*folder)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			// A second signal ends the program without waiting.
			context.AfterFunc(ctx, stop)
			return serve(ctx, h, h.logger(slog.LevelInfo))
		},
	}
}

func serve(ctx context.Context, h *home, log *slog.Logger) error {
	logProblems(log, h.problems())
	connections, err := connect(ctx, h.settings, log)
	if err != nil {
		return err
	}
	state, err := openStore(ctx, h, log)
	if err != nil {
		return err
	}
	defer state.Close()
	library, closeIndex, err := openLibrary(h, state, log)
	if err != nil {
		return err
	}
	defer closeIndex()
	listener, err := net.Listen("tcp", cmp.Or(os.Getenv("BOBBIN_LISTEN"), "127.0.0.1:8080"))
	if err != nil {
		return fmt.Errorf("%w; set BOBBIN_LISTEN to another address", err)
	}
	self := newServer(listener)
	if err := h.announce(self); err != nil {
		log.Warn("other commands will not find this server without BOBBIN_URL", "error", err)
	}
	defer h.withdraw(self)

	config := h.botConfig()
	defer closeIntegrations(config.Services.Integrations)
	config.Store, config.Logger, config.TurnLimit = state, log, h.settings.TurnLimit
	config.Services.Searcher, config.Services.Librarian = library, library
	for _, c := range connections {
		config.Platforms = append(config.Platforms, c.Platform)
	}
	web, err := openConsole(h, state, listener, len(connections) > 0, log)
	if err != nil {
		return err
	}
	defer web.close()
	web.amend(&config)
	metrics, flushTraces, err := watch(ctx, &config, connections)
	if err != nil {
		return err
	}
	defer flushTraces()
	b := bot.New(config)
	page, tendPage := web.attach(b)
	calls := api.Server{
		Keys: []string{self.Key, os.Getenv(apiKeyVariable)}, Bot: b, Library: library, Shelf: collections.Shelf{Records: state},
		Secret: os.Getenv, Logger: log,
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return serveHTTP(ctx, listener, routes(state, connections, b, calls.Handler(), page, metrics))
	})
	group.Go(func() error {
		library.Watch(ctx)
		return nil
	})
	group.Go(func() error {
		h.catalog.Watch(ctx, func(change workflows.Change) { logChange(log, change) })
		return nil
	})
	group.Go(func() error {
		tendPage(ctx)
		return nil
	})
	group.Go(func() error { return b.Run(ctx) })
	group.Go(func() error {
		b.KeepSchedules(ctx)
		return nil
	})
	for _, c := range connections {
		if c.listen != nil {
			group.Go(func() error { return c.listen(ctx, b) })
		}
	}
	log.Info("serving", "address", "http://"+listener.Addr().String(), "workflows", len(h.catalog.List()))
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func logChange(log *slog.Logger, change workflows.Change) {
	logProblems(log, change.Problems)
	switch {
	case change.Removed:
		log.Info("a workflow was removed", "file", change.Path)
	case change.Problems.HasErrors():
		log.Warn("a workflow has errors; its last good version, if any, stays in use", "file", change.Path)
	default:
		log.Info("a workflow was loaded", "file", change.Path)
	}
}

func logProblems(log *slog.Logger, problems source.Problems) {
	for _, problem := range problems {
		log.Warn(problem.Summary())
	}
}
