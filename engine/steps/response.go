package steps

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// maxFeed leaves a template room to print all of a feed's entries among other text.
const maxFeed = engine.MaxOutput * 3 / 4

func (*webCall) outputs() []string { return []string{"status", "headers", "text", "json", "entries"} }

func (w *webCall) finish(v visit, outcome engine.Outcome) (*value.Object, error) {
	response, host := outcome.Response, value.Text(v.record().Input.At("host"))
	if response.Status >= 400 && !slices.Contains(w.accepted, response.Status) {
		return nil, v.taskFailure(outcome.Task, statusFailure(w.fixed.Method, host, response))
	}
	headers := value.NewObject()
	for _, name := range slices.Sorted(maps.Keys(response.Headers)) {
		headers.Set(name, response.Headers[name])
	}
	output := value.NewObject().Set("status", int64(response.Status)).Set("headers", headers).
		Set("text", "").Set("json", nil).Set("entries", nil)
	switch w.format {
	case formatFeed:
		output.Set("entries", v.feedEntries(response.Entries))
	case formatJSON, "":
		parsed, err := value.FromJSON(strings.TrimPrefix(response.Text, "\ufeff"))
		if err != nil && w.format == formatJSON && response.Status < 300 && strings.TrimSpace(response.Text) != "" {
			return nil, fmt.Errorf("the response of %s is not valid JSON, or nests more than %d deep", host, value.MaxDepth)
		}
		output.Set("json", parsed)
	}
	switch {
	case output.At("json") == nil || len(response.Text) <= roomIn(output):
		output.Set("text", response.Text)
	case w.format == "" && roomIn(output) >= 0:
		v.Warn(fmt.Sprintf(`step %q: "text" is empty, because only "json" fits in its output`, v.step.name))
	}
	return output, nil
}

func statusFailure(method, host string, response *engine.Response) engine.Failure {
	failure := engine.Failure{
		Kind:    engine.FailProvider,
		Message: fmt.Sprintf("%s answered the %s request with status %d", host, method, response.Status),
	}
	switch {
	case response.Status == 429:
		failure.Kind, failure.RetryAfter = engine.FailRateLimited, response.RetryAfter
	case response.Status >= 500:
		failure.Transient, failure.RetryAfter = true, response.RetryAfter
	}
	return failure
}

// feedEntries fits a feed into maxFeed: by cutting its longest summaries and, only if
// it is too long without any, by leaving out its last entries.
func (v visit) feedEntries(entries []engine.Entry) []any {
	room := maxFeed
	var lengths []int
	for i, entry := range entries {
		size := value.Size(entryValue(entry, 0), maxFeed) + 1
		if size > room {
			v.Warn(fmt.Sprintf("step %q: only %d of the feed's %d entries fit in its output", v.step.name, i, len(entries)))
			break
		}
		room, lengths = room-size, append(lengths, len(entry.Summary))
	}
	list, most := make([]any, len(lengths)), fairShare(lengths, room)
	for i := range list {
		list[i] = entryValue(entries[i], most)
	}
	return list
}

// fairShare is the highest cap on lengths under which they add up to no more than room.
func fairShare(lengths []int, room int) int {
	most := room
	for i, length := range slices.Sorted(slices.Values(lengths)) {
		if share := room / (len(lengths) - i); length > share {
			return share
		}
		room -= length
	}
	return most
}

// entryValue keeps at most so many bytes of the summary.
func entryValue(entry engine.Entry, most int) *value.Object {
	const ellipsis = "…"
	summary, published := entry.Summary, ""
	if len(summary) > most {
		summary = ""
		if most > len(ellipsis) {
			summary = strings.ToValidUTF8(entry.Summary[:most-len(ellipsis)], "") + ellipsis
		}
	}
	if !entry.Published.IsZero() {
		published = entry.Published.UTC().Format(time.RFC3339)
	}
	return value.NewObject().
		Set("id", entry.ID).Set("title", entry.Title).Set("url", entry.URL).Set("summary", summary).Set("published", published)
}
