package home

import (
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/bobbin/bobbin/adapters/telemetry"
)

// Logger writes to standard error, from the given level unless the environment names another.
func (h *Home) Logger(level slog.Level) *slog.Logger {
	handler, err := LogHandler(level)
	log := slog.New(telemetry.Redacting(handler, h.Secrets))
	if err != nil {
		log.Error(err.Error())
	}
	return log
}

// LogHandler always returns a handler, which leaves out a setting that is wrong.
func LogHandler(level slog.Level) (_ slog.Handler, err error) {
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
