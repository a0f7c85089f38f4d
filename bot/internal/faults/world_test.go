package faults

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// world is all that the replicas have done outside the store.
type world struct {
	mu    sync.Mutex
	posts map[chat.Place][]*post
	// shaken are the places in which an edit has met a fault.
	shaken map[chat.Place]bool
	// throttled is until when an edit was told to wait, which holds up those in other places too.
	throttled time.Time
	// deeds counts the calls that changed something, attempts the model's calls and
	// failures those that it spoilt, each by the story that it was for.
	deeds, attempts, failures map[string]int
	// oncall are the members of the platform's one group.
	oncall []chat.UserID
}

// post is a message as it stands.
type post struct {
	chat.Message
	id    chat.MessageID
	place chat.Place
	key   string
	// late is set if its replica froze between checking its lease and sending it.
	late    bool
	removed bool
	// streamed is set if it has ever shown part of a reply.
	streamed bool
}

func (w *world) reset() {
	w.change(func() {
		w.posts, w.shaken = map[chat.Place][]*post{}, map[chat.Place]bool{}
		w.deeds, w.attempts, w.failures = map[string]int{}, map[string]int{}, map[string]int{}
	})
}

func (w *world) change(alter func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	alter()
}

// original returns the post with a key that counts: the first that was not late, or else
// the first. It needs the lock.
func (w *world) original(in chat.Place, key string) (found *post) {
	for _, p := range w.posts[in] {
		if p.key == key && (found == nil || found.late && !p.late) {
			found = p
		}
	}
	return found
}

// history returns copies of a place's posts, with those that were removed, and without
// the only doubles that are allowed.
func (w *world) history(in chat.Place) (posts []post) {
	w.change(func() {
		for _, p := range w.posts[in] {
			if !p.late || w.original(in, p.key) == p {
				posts = append(posts, *p)
			}
		}
	})
	return posts
}

// shown returns the posts in a place whose text holds a part.
func (w *world) shown(in chat.Place, part string) []post {
	return slices.DeleteFunc(w.history(in), func(p post) bool { return p.removed || !strings.Contains(visible(p.Message), part) })
}

// replies returns what a place's workflows have said, all of which begins with "say".
func (w *world) replies(in chat.Place) (texts []string) {
	for _, p := range w.shown(in, "say ") {
		texts = append(texts, strings.TrimPrefix(p.Text, "say "))
	}
	return texts
}

func (w *world) deedsFor(story string) (count int) {
	w.change(func() { count = w.deeds[story] })
	return count
}

func visible(m chat.Message) string {
	parts := []string{m.Label, m.Text}
	for _, quote := range m.Quotes {
		parts = append(parts, quote.Text)
	}
	return strings.Join(append(parts, m.Notes...), "\n")
}

// action returns that of the button with a label, or nothing.
func (p post) action(label string) chat.Action {
	if i := slices.IndexFunc(p.Buttons, func(b chat.Button) bool { return b.Label == label }); i >= 0 {
		return p.Buttons[i].Action
	}
	return ""
}
