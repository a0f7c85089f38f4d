package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"runtime/debug"
	"strings"

	"github.com/bobbin/bobbin/adapters/telemetry"
	"github.com/bobbin/bobbin/bot"
)

// logger writes to standard error, from the given level unless the environment names another.
func (h *home) logger(level slog.Level) *slog.Logger {
	handler, err := logHandler(level)
	log := slog.New(telemetry.Redacting(handler, h.secrets))
	if err != nil {
		log.Error(err.Error())
	}
	return log
}

// logHandler always returns a handler, which leaves out a setting that is wrong.
func logHandler(level slog.Level) (_ slog.Handler, err error) {
	word := func(variable string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(variable))) }
	levels := map[string]slog.Level{
		"": level, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "warning": slog.LevelWarn, "error": slog.LevelError,
	}
	if chosen, known := levels[word("BOBBIN_LOG_LEVEL")]; known {
		level = chosen
	} else {
		err = errors.New("BOBBIN_LOG_LEVEL must be debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: level}
	switch word("BOBBIN_LOG_FORMAT") {
	case "json":
		return slog.NewJSONHandler(os.Stderr, options), err
	case "", "text":
	default:
		err = errors.New("BOBBIN_LOG_FORMAT must be text or json")
	}
	return slog.NewTextHandler(os.Stderr, options), err
}

// watch has a bot measured. It returns the handler for its metrics, and a function
// that sends its last traces.
func watch(ctx context.Context, config *bot.Config, connections []connection) (metrics http.Handler, flush func(), _ error) {
	// Libraries that log by themselves are then redacted too.
	slog.SetDefault(config.Logger)
	tracer, err := telemetry.NewTracer(ctx, moduleVersion(), config.Logger)
	if err != nil {
		return nil, nil, usageError("%w", err)
	}
	monitor := telemetry.New(moduleVersion(), tracer)
	config.Monitor, config.Store = monitor, monitor.WatchStore(config.Store)
	for _, c := range connections {
		monitor.WatchPlatform(c.Name(), c.connected)
	}
	return monitor.Handler(), tracer.Close, nil
}

func moduleVersion() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(info, &debug.BuildInfo{}).Main.Version
}
