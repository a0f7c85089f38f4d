package doctor

import (
	"context"
	"log/slog"

	"github.com/bobbin/bobbin/adapters/telemetry"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
)

func checkLogs(context.Context) findings {
	if _, err := home.LogHandler(slog.LevelInfo); err != nil {
		return findings{fail(err.Error(), "correct the variable, or unset it")}
	}
	return nil
}

func checkTraces(context.Context) findings {
	if wanted, err := telemetry.TracesWanted(); wanted || err != nil {
		return findings{judge(err, "switched on; the collector was not contacted", "correct the variable, or unset it")}
	}
	return nil
}
