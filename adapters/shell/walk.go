package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"
)

const (
	// searchTime bounds a Glob or a Grep.
	searchTime = 30 * time.Second
	maxListed  = 1000
)

// listing gathers the lines of a search's result, up to a limit.
type listing struct {
	text strings.Builder
	// room is how many more lines may be added.
	room int
	// note is set once something has been left out, and says why.
	note string
}

// add returns fs.SkipAll if the line did not fit.
func (l *listing) add(line string) error {
	if l.room == 0 || l.text.Len()+len(line) > maxResult {
		l.note = "[There is more. Narrow the search to see it.]"
		return fs.SkipAll
	}
	l.room--
	l.text.WriteString(line + "\n")
	return nil
}

// search walks a place, and returns the listing that visit has filled.
func (l *listing) search(ctx context.Context, start place, depth int, visit func(file place, relative string) error) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	err := start.walk(ctx, depth, visit)
	if errors.Is(err, context.DeadlineExceeded) {
		l.note, err = fmt.Sprintf("[The search was stopped after %s. Narrow it to see the rest.]", searchTime), nil
	}
	return cmp.Or(l.text.String()+l.note, "Nothing was found."), err
}

// anyDepth makes a walk enter every folder.
const anyDepth = -1

// walk visits, in order of name, the files at a place or at most depth folders
// below it. It passes over what is off limits or unreadable, and the folders .git and
// node_modules unless it starts in them. It follows no link to a folder.
func (p place) walk(ctx context.Context, depth int, visit func(file place, relative string) error) error {
	return fs.WalkDir(p.root.FS(), p.name, func(name string, entry fs.DirEntry, err error) error {
		file, relative := p, strings.TrimPrefix(name, p.name+"/")
		file.name = name
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case name == p.name && (err != nil || entry.IsDir()):
			return err
		case name == p.name:
			return visit(file, path.Base(name))
		case entry.IsDir():
			tooDeep := depth != anyDepth && strings.Count(relative, "/") >= depth
			if tooDeep || entry.Name() == ".git" || entry.Name() == "node_modules" || p.forbids(file.absolute()) {
				return fs.SkipDir
			}
			return nil
		case p.forbids(file.absolute()), !entry.Type().IsRegular() && !file.leadsToFile():
			return nil
		}
		return visit(file, relative)
	})
}

// leadsToFile reports whether a link leads to a regular file that is within bounds.
func (p place) leadsToFile() bool {
	target, err := p.locate(p.absolute())
	if err != nil {
		return false
	}
	defer target.root.Close()
	info, err := target.root.Stat(target.name)
	return err == nil && info.Mode().IsRegular()
}
