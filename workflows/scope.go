package workflows

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// A file can be saved twice within one tick of its file system's clock, so one
// that is younger than this is read even if it looks the same.
const clockTick = 2 * time.Second

// scope is one folder of workflows: the home's or a project's.
type scope struct {
	folder  string
	shelves shelves
	home    *engine.Home

	files          map[string]file
	folderProblems source.Problems
}

// file is what is known of one workflow file.
type file struct {
	sighting
	// uses has the files under data/ and commands/ that its last load asked for.
	uses map[string]sighting
	// good is its last version without errors, if it has had one.
	good     *Definition
	problems source.Problems
	// rival is the path of the file that has this one's name, and is used instead.
	rival string
}

// sighting is a file as it was last read.
type sighting struct {
	// info is nil if it cannot show whether the file has changed.
	info   fs.FileInfo
	digest digest
}

func (s sighting) unchanged(now fs.FileInfo) bool {
	return s.info != nil && now != nil && os.SameFile(s.info, now) && s.info.ModTime().Equal(now.ModTime()) &&
		s.info.Size() == now.Size() && s.info.Mode() == now.Mode()
}

// settled returns a file's info, unless the file is too young for that to be relied on.
func settled(info fs.FileInfo) fs.FileInfo {
	if info == nil || time.Since(info.ModTime()).Abs() <= clockTick {
		return nil
	}
	return info
}

// differs also notices a change that came from another file.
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

// scan loads the files that have changed, or all of them if the agents have.
func (s *scope) scan(agents Agents, agentsChanged bool) []Change {
	paths, err := Files(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if s.folderProblems != nil {
			return nil
		}
		s.folderProblems = unreadable(s.folder, err)
		return []Change{{Path: s.folder, Problems: s.folderProblems}}
	}
	var changes []Change
	files, owners := map[string]file{}, map[string]string{}
	for _, path := range paths {
		before, known := s.files[path]
		now := before
		if agentsChanged || s.folderProblems != nil || s.anyChanged(before.uses) {
			now = file{good: before.good}
		}
		now = s.refresh(path, now, agents)
		name := strings.ToLower(nameOf(path))
		if now.rival = owners[name]; now.rival == "" {
			owners[name] = path
		}
		files[path] = now
		if !known || now.differs(before) {
			changes = append(changes, Change{Path: path, Problems: now.allProblems(path)})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if _, remains := files[path]; !remains {
			changes = append(changes, Change{Path: path, Removed: true})
		}
	}
	s.files, s.folderProblems = files, nil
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

// anyChanged reports whether a file that a workflow uses has changed, appeared or gone.
func (s *scope) anyChanged(uses map[string]sighting) bool {
	for path, seen := range uses {
		_, info, _ := s.shelves.find(path)
		if seen.unchanged(info) {
			continue
		}
		if digestOf(s.shelves.Read(path)) != seen.digest {
			return true
		}
		uses[path] = sighting{info: settled(info), digest: seen.digest}
	}
	return false
}

// refresh brings what is known of a file up to date.
func (s *scope) refresh(path string, f file, agents Agents) file {
	// A file that cannot be examined has no info, and ReadFile says why.
	info, _ := os.Stat(path)
	if f.unchanged(info) {
		return f
	}
	f.info = settled(info)
	var content []byte
	// Reading a pipe would block for ever.
	problems := unreadable(path, errIrregular)
	if info == nil || info.Mode().IsRegular() {
		content, problems = ReadFile(path)
	}
	if problems != nil {
		f.info = nil
	}
	now := digestOf(append([]byte(problems.String()), content...), nil)
	if now == f.digest {
		return f
	}
	f.digest, f.problems, f.uses = now, problems, map[string]sighting{}
	if problems != nil {
		return f
	}
	used := (&Library{Agents: agents, Files: s.shelves}).borrow()
	var definition *Definition
	definition, f.problems = load(path, content, s.home, used)
	f.good = cmp.Or(definition, f.good)
	for within, seen := range used.digests {
		f.uses[within] = sighting{digest: seen}
	}
	return f
}
