package workflows

import (
	"cmp"
	"context"
	"crypto/sha256"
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

const (
	// Polling also notices a swapped symlink or mount, which file events miss.
	pollInterval = 500 * time.Millisecond
	// A file can be saved twice within one tick of its file system's clock, so one
	// that is younger than this is read even if it looks the same.
	clockTick = 2 * time.Second
)

// file is what is known of one workflow file.
type file struct {
	// info is nil if it cannot show whether the file has changed.
	info   fs.FileInfo
	digest [sha256.Size]byte
	// good is its last version without errors, if it has had one.
	good     *Definition
	problems source.Problems
	// rival is the path of the file that has this one's name, and is used instead.
	rival string
}

// differs also notices a change that came from an agent's file.
func (f file) differs(before file) bool {
	return f.digest != before.digest || f.rival != before.rival || !slices.Equal(f.problems, before.problems) ||
		f.good != nil && (before.good == nil || f.good.Version != before.good.Version)
}

// allProblems adds a clash of names to the problems of the file's content.
func (f file) allProblems(path string) source.Problems {
	if f.rival == "" {
		return f.problems
	}
	clash := fmt.Sprintf("%s already defines the workflow %q; rename or remove one of the two", filepath.Base(f.rival), nameOf(f.rival))
	return append(source.Problems{source.Unreadable(path, clash)}, f.problems...)
}

// Change is a file that was added, changed or removed, or whose name began or
// ceased to clash. It is also the folder itself, when that can no longer be read.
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
	if c.fixed {
		return nil
	}
	c.scanning.Lock()
	defer c.scanning.Unlock()
	defer c.publish()
	paths, err := Files(c.options.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if c.folderProblems != nil {
			return nil
		}
		c.folderProblems = unreadable(c.options.Folder, err)
		return []Change{{Path: c.options.Folder, Problems: c.folderProblems}}
	}

	agentsChanged := c.refreshAgents()
	var changes []Change
	files, owners := map[string]file{}, map[string]string{}
	for _, path := range paths {
		before, known := c.files[path]
		now := before
		if agentsChanged {
			now = file{good: before.good}
		}
		now = c.refresh(path, now)
		name := strings.ToLower(nameOf(path))
		if now.rival = owners[name]; now.rival == "" {
			owners[name] = path
		}
		files[path] = now
		if !known || now.differs(before) {
			changes = append(changes, Change{Path: path, Problems: now.allProblems(path)})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		if _, remains := files[path]; !remains {
			changes = append(changes, Change{Path: path, Removed: true})
		}
	}
	c.files, c.folderProblems = files, nil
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

// refresh brings what is known of a file up to date.
func (c *Catalog) refresh(path string, f file) file {
	// A file that cannot be examined has no info, and ReadFile says why.
	info, _ := os.Stat(path)
	if unchanged(f.info, info) {
		return f
	}
	settled := info != nil && time.Since(info.ModTime()).Abs() > clockTick
	var content []byte
	// Reading a pipe would block for ever.
	problems := source.Problems{source.Unreadable(path, "cannot be read: it is not a regular file")}
	if info == nil || info.Mode().IsRegular() {
		content, problems = ReadFile(path)
	}
	if f.info = nil; settled && problems == nil {
		f.info = info
	}
	digest := sha256.Sum256(append([]byte(problems.String()), content...))
	if digest == f.digest {
		return f
	}
	f.digest, f.problems = digest, problems
	if problems == nil {
		var definition *Definition
		definition, f.problems = Load(path, content, c.options.Home, c.agents)
		f.good = cmp.Or(definition, f.good)
	}
	return f
}

func unchanged(before, now fs.FileInfo) bool {
	return before != nil && now != nil && os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) &&
		before.Size() == now.Size() && before.Mode() == now.Mode()
}

func (c *Catalog) publish() {
	byName := map[string]*Definition{}
	if len(c.files) == 0 || c.options.Starters {
		for _, starter := range starters() {
			byName[starter.Name] = starter
		}
	}
	problems := slices.Clone(c.folderProblems)
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		f := c.files[path]
		problems = append(problems, f.allProblems(path)...)
		if f.rival == "" {
			byName[strings.ToLower(nameOf(path))] = f.good
		}
	}
	// Each workflow that uses an agent has reported that agent's problems.
	seen := map[source.Problem]bool{}
	problems = slices.DeleteFunc(append(problems, c.agentProblems...), func(p source.Problem) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byName, c.problems = byName, problems
}
