package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/bobbin/bobbin/engine"
)

// format is the version of everything that this package stores.
const format = 1

// entry is a row of the memory or a note in the notebook.
type entry struct {
	Format int    `json:"format"`
	Type   string `json:"type,omitempty"`
	// Title is a row's summary, or a note's section.
	Title    string    `json:"title,omitempty"`
	Text     string    `json:"text"`
	Added    time.Time `json:"added"`
	Workflow string    `json:"workflow"`
	Run      string    `json:"run"`
	Wait     int       `json:"wait"`
}

func (e entry) id() string { return idOf(e.Run, e.Wait) }

func (e entry) size() int { return len(e.Type) + len(e.Title) + len(e.Text) }

func idOf(run string, wait int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", run, wait))
	return hex.EncodeToString(sum[:12])
}

// newestFirst is a total order, so that all replicas agree on what to drop.
func newestFirst(a, b entry) int {
	return cmp.Or(b.Added.Compare(a.Added), cmp.Compare(b.Run, a.Run), cmp.Compare(b.Wait, a.Wait))
}

// decode refuses what a later release has stored, so that it stays untouched.
func decode(data []byte) (entry, error) {
	var e entry
	err := json.Unmarshal(data, &e)
	if e.Format > format {
		return entry{}, engine.Invalid(
			"the project's memory is stored in format %d, but this release reads only up to %d", e.Format, format)
	}
	return e, err
}
