package shell

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

const (
	// keepFor is how long a run's folders outlast their last use: as long as its record.
	keepFor    = 30 * 24 * time.Hour
	sweepEvery = time.Hour
)

// sweep removes the folders of runs that are long over. What fails is left for a later one.
func (h *Host) sweep(ctx context.Context) {
	h.mu.Lock()
	due := time.Since(h.swept) >= sweepEvery
	if due {
		h.swept = time.Now()
	}
	h.mu.Unlock()
	if !due {
		return
	}
	for _, path := range append(h.unused(artifactsFolder), h.unused(sourcesFolder)...) {
		_ = os.RemoveAll(path)
	}
	for _, path := range h.unused(worktreesFolder) {
		// Each task marks the artifacts as in use, and not the worktree.
		inUse := isFolder(filepath.Join(h.options.Data, artifactsFolder, filepath.Base(path)))
		if !inUse && (repository{folder: path, env: h.environment("")}).removeIfClean(ctx) != nil {
			_ = touch(path)
		}
	}
}

// unused lists what has not changed for keepFor in one of the data's folders.
func (h *Host) unused(folder string) (paths []string) {
	folder = filepath.Join(h.options.Data, folder)
	entries, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
