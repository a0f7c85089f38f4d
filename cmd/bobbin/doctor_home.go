package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/bobbin/bobbin/adapters/telemetry"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/store/redis"
)

// checkFiles judges the settings and the workflows.
func (h *home) checkFiles() findings {
	h.problems() // which adds those of the routes to the settings' own
	return findings{
		judgeProblems(h.settings.Problems(), "no problems").of("settings"),
		judgeProblems(h.catalog.Problems(), fmt.Sprint(len(h.everyWorkflow()), " loaded")).of("workflows"),
	}
}

func judgeProblems(problems source.Problems, detail string) finding {
	if len(problems) == 0 {
		return pass(detail)
	}
	first := max(slices.IndexFunc(problems, func(p source.Problem) bool { return p.Severity == source.Error }), 0)
	if detail = problems[first].Summary(); len(problems) > 1 {
		detail += fmt.Sprintf(" (and %d more)", len(problems)-1)
	}
	const fix = "bobbin validate shows each problem in its place"
	if problems.HasErrors() {
		return fail(detail, fix)
	}
	return warn(detail, fix)
}

func (d *doctor) storeChecks() []check {
	return []check{one("data folder", d.checkDataFolder), {"redis", d.checkRedis}, {"logs", checkLogs}, {"traces", checkTraces}}
}

// checkDataFolder creates no folder, and takes no lock that a server may hold.
func (d *doctor) checkDataFolder(context.Context) finding {
	const fix = "give this user the right to write there, or set BOBBIN_DATA to another folder"
	folder, detail := d.dataFolder(), " can be written"
	for ; filepath.Dir(folder) != folder; folder, detail = filepath.Dir(folder), " can be created" {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	probe, err := os.CreateTemp(folder, ".doctor-")
	if unwritable, ok := errors.AsType[*fs.PathError](err); ok {
		return fail(fmt.Sprintf("%s cannot be written: %v", d.dataFolder(), unwritable.Err), fix)
	} else if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()))
	}
	if err == nil && os.Getenv("REDIS_URL") == "" {
		var file *os.File
		if file, err = os.OpenFile(d.storeFile(), os.O_RDWR, 0); err == nil || errors.Is(err, fs.ErrNotExist) {
			file.Close()
			return pass(d.dataFolder() + detail + ", and is where the store is kept")
		}
	}
	return judge(err, d.dataFolder()+detail, fix)
}

func (d *doctor) checkRedis(ctx context.Context) findings {
	options := redis.Options{URL: os.Getenv("REDIS_URL"), Mode: os.Getenv("REDIS_MODE"), Logger: d.log}
	switch {
	case options.URL == "" && options.Mode == "":
		return nil
	case options.URL == "":
		return findings{fail("REDIS_MODE is set without REDIS_URL", "set both, or neither")}
	}
	masters, err := redis.Survey(ctx, options)
	var found findings
	if err != nil {
		found = findings{fail(err.Error(), "check that Redis is running, and REDIS_URL and REDIS_MODE")}
	}
	for _, master := range masters {
		found = append(found, judge(master.Unfit, master.Address+" runs "+master.Version,
			"point REDIS_URL at a master of Redis 7 or later, with REDIS_MODE single, sentinel or cluster to match"))
		if master.Unfit == nil {
			found = append(found, judgePersistence(master).of("redis persistence"), judgeEviction(master).of("redis eviction"))
		}
	}
	return found
}

func judgePersistence(master redis.Master) finding {
	switch {
	case !master.AppendOnly:
		return warn(master.Address+" keeps no append-only file, so a restart loses all since its last snapshot", "set appendonly yes in redis.conf")
	case master.Fsync == "":
		return warn(master.Address+" keeps an append-only file, but refuses CONFIG, so appendfsync is unknown", "see that it is everysec or always")
	case master.Fsync == "no":
		return warn(master.Address+" never syncs its append-only file", "set appendfsync everysec in redis.conf")
	default:
		return pass(master.Address + " keeps an append-only file, with appendfsync " + master.Fsync)
	}
}

func judgeEviction(master redis.Master) finding {
	const fix = "set maxmemory-policy noeviction in redis.conf"
	switch master.Eviction {
	case "noeviction":
		return pass(master.Address + " evicts nothing")
	case "":
		return warn(master.Address+" does not tell its policy", fix)
	default:
		return fail(master.Address+" has the policy "+master.Eviction+", so it drops conversations when its memory is full", fix)
	}
}

func checkLogs(context.Context) findings {
	if _, err := logHandler(slog.LevelInfo); err != nil {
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
