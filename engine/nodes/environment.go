package nodes

import (
	"fmt"
	"strings"
)

const (
	// maxVariable is the most bytes of a text that one variable holds.
	maxVariable = 16 << 10
	// maxEnvironment leaves room for the host's own variables within 1 MiB, which is all
	// that macOS allows. Linux allows twice that.
	maxEnvironment = 768 << 10
	// entryOverhead is what the kernel counts besides a name and a value: the equals sign,
	// the NUL and a pointer.
	entryOverhead = 10
	// cutOverhead is at least what a cut adds: its marker, and all of its flag but the name.
	cutOverhead = 80
)

// variable is one entry of a program's environment.
type variable struct {
	name, text string
	// capped is set for text of any size, and flagged if a NAME_TRUNCATED tells of its cut.
	capped, flagged bool
}

// cut reports whether a limit shortens the variable. Below the usual limit, a text that
// is smaller than its cut would be stays whole.
func (v variable) cut(limit int) bool { return v.capped && len(v.text) > max(limit, cutOverhead) }

func (v variable) size(limit int) int {
	if v.cut(limit) {
		return 2*len(v.name) + entryOverhead + limit + cutOverhead
	}
	return len(v.name) + entryOverhead + len(v.text)
}

// environment gathers variables within the kernel's limit on all of them together.
type environment struct {
	entries []string
	room    int
	taken   map[string]bool
}

// add takes variables that share some of the room, and halves the limit on each until they
// fit. What does not fit even then is left out, as is a name that has been taken.
func (e *environment) add(share int, variables []variable) {
	limit := maxVariable
	for limit > 0 && totalSize(variables, limit) > share {
		limit /= 2
	}
	for _, v := range variables {
		if e.taken[v.name] || v.size(limit) > e.room {
			continue
		}
		e.taken[v.name], e.room = true, e.room-v.size(limit)
		if v.cut(limit) {
			first, last := head(v.text, limit/2), tail(v.text, limit/2)
			v.text = fmt.Sprintf("%s\n[keelson: %d bytes truncated]\n%s", first, len(v.text)-len(first)-len(last), last)
			if v.flagged {
				e.entries = append(e.entries, v.name+"_TRUNCATED=1")
			}
		}
		e.entries = append(e.entries, v.name+"="+strings.ReplaceAll(v.text, "\x00", ""))
	}
}

func totalSize(variables []variable, limit int) int {
	total := 0
	for _, v := range variables {
		total += v.size(limit)
	}
	return total
}
