package main

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/bobbin/bobbin/adapters/telemetry"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
)

// measure has a bot measured. It returns the handler for its metrics, and a function
// that sends its last traces.
func (r *replica) measure(ctx context.Context, config *bot.Config) (metrics http.Handler, flush func(), _ error) {
	// Libraries that log by themselves are then redacted too.
	slog.SetDefault(config.Logger)
	release := thisBuild().Version
	tracer, err := telemetry.NewTracer(ctx, release, config.Logger)
	if err != nil {
		return nil, nil, exit.Usage("%w", err)
	}
	monitor := telemetry.New(release, tracer)
	config.Monitor, config.Store = monitor, monitor.WatchStore(config.Store)
	for _, c := range r.connections {
		monitor.WatchPlatform(c.Name(), c.Connected)
	}
	return monitor.Handler(), tracer.Close, nil
}
