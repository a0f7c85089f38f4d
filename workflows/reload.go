package workflows

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/engine/source"
)

// Polling also notices a swapped symlink or mount, which file events miss.
const pollInterval = 500 * time.Millisecond

// file is what is known of one workflow file.
type file struct {
	info fs.FileInfo
	// good is its last version without errors, if it has had one.
	good     *Definition
	problems source.Problems
}

// Change is a file that was added, saved or removed.
type Change struct {
	Path     string
	Removed  bool
	Problems source.Problems
}

// Watch reloads until ctx ends, and reports each change.
func (c *Catalog) Watch(ctx context.Context, report func(Change)) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			for _, change := range c.Reload() {
				report(change)
			}
		}
	}
}

// Reload loads the files that have changed. A broken edit leaves the last good
// version in place, and so does a folder that cannot be read.
func (c *Catalog) Reload() []Change {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	paths, err := Files(c.options.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.publish(unreadable(c.options.Folder, err))
		return nil
	}

	var changes []Change
	files := map[string]*file{}
	for _, path := range paths {
		files[path] = c.refresh(path)
		if files[path] != c.files[path] {
			changes = append(changes, Change{Path: path, Problems: files[path].problems})
		}
	}
	for path := range c.files {
		if files[path] == nil {
			changes = append(changes, Change{Path: path, Removed: true})
		}
	}
	if first := c.files == nil; first || len(changes) > 0 {
		c.files = files
		c.publish(nil)
	}
	return changes
}

// Files lists the workflow files in a folder, by name.
func Files(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && IsWorkflowFile(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// refresh returns the file's entry, which is a new one if the file has changed.
func (c *Catalog) refresh(path string) *file {
	known := c.files[path]
	// A file that cannot be examined has no info, and LoadFile says why.
	info, _ := os.Stat(path)
	if known != nil && unchanged(known.info, info) {
		return known
	}
	definition, problems := LoadFile(path, c.options.Home)
	if definition == nil && known != nil {
		definition = known.good
	}
	return &file{info: info, good: definition, problems: problems}
}

func unchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) &&
		before.Size() == now.Size() && before.Mode() == now.Mode()
}

func (c *Catalog) publish(problems source.Problems) {
	byName := map[string]*Definition{}
	if len(c.files) == 0 || c.options.Starters {
		for _, starter := range starters() {
			byName[starter.Name] = starter
		}
	}
	owners := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		name := strings.ToLower(nameOf(path))
		problems = append(problems, c.files[path].problems...)
		if owner, taken := owners[name]; taken {
			problems = append(problems, source.Unreadable(path,
				fmt.Sprintf("%s already defines the workflow %q; rename or remove one of the two", filepath.Base(owner), name)))
			continue
		}
		owners[name], byName[name] = path, c.files[path].good
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byName, c.problems = byName, problems
}
