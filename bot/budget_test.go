package bot_test

import (
	"sync"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// onePostASecond turns away a post that comes within a second of the last.
func onePostASecond() func(string, chat.Message) error {
	var mu sync.Mutex
	var last time.Time
	return func(call string, _ chat.Message) error {
		mu.Lock()
		defer mu.Unlock()
		if call != "post" {
			return nil
		}
		if time.Since(last) < time.Second {
			return &chat.BusyError{RetryAfter: time.Second}
		}
		last = time.Now()
		return nil
	}
}

func TestPostsTakeTurnsOnlyWhileTheirChannelIsCrowded(t *testing.T) {
	inWorld(t, echo, func(t *testing.T, w *world) {
		var threads []thread
		for range 30 {
			threads = append(threads, w.mention(sam, "hi"))
		}
		w.pass(32 * time.Second)
		for _, th := range threads {
			th.expect("echo hi")
		}
		if turnedAway := len(w.calls("post")) - len(threads); turnedAway != 1 {
			t.Errorf("%d posts were turned away, want 1", turnedAway)
		}

		w.pass(10 * time.Second)
		w.chat.change(func() { w.chat.before = nil })
		for range 3 {
			w.mention(sam, "hi").expect("echo hi")
		}
	}, func(w *world) {
		w.chat.limits.Posts, w.chat.before = chat.Rate{Name: "posts", Calls: 1, Per: time.Second}, onePostASecond()
	})
}

func TestEditsPauseOnceOneIsTurnedAway(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		var threads []thread
		var calls []*modelCall
		for i := range 10 {
			threads, calls = append(threads, w.mention(sam, "go")), append(calls, w.modelCall(i+1))
			calls[i].write("a ")
		}
		for _, call := range calls {
			w.pass(1100 * time.Millisecond)
			call.write("b ")
		}
		for i, call := range calls {
			call.finish("c")
			threads[i].expect("a b c")
		}
		if edits := len(w.calls("edit")); edits != 1 {
			t.Errorf("%d edits were sent, want 1", edits)
		}

		w.pass(30 * time.Second)
		th := w.mention(sam, "go")
		w.modelCall(11).write("again")
		th.expect("again")
	}, func(w *world) {
		w.chat.limits.Edits.Calls = 11
		w.chat.before = failing("edit", "", 1, &chat.BusyError{RetryAfter: 30 * time.Second})
	})
}

func TestFramesComeEvenlyUnderASmallRate(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		w.mention(sam, "go")
		for range 180 {
			w.modelCall(1).write("w ")
			w.pass(100 * time.Millisecond)
		}
		edits := w.calls("edit")
		if len(edits) < 9 {
			t.Fatalf("%d frames in 18 seconds", len(edits))
		}
		for i := range edits[1:] {
			if gap, first := edits[i+1].Sub(edits[i]), edits[1].Sub(edits[0]); gap != first {
				t.Errorf("gap %d is %v, and the first %v", i, gap, first)
			}
		}
	}, func(w *world) { w.chat.limits.Edits = chat.Rate{Name: "edits", Calls: 5, Per: 5 * time.Second} })
}

func TestProgressLineThatWasNeverPostedKeepsNoReservation(t *testing.T) {
	inWorld(t, chain(`{kind: llm, title: Thinking, prompt: x}`), func(_ *testing.T, w *world) {
		w.mention(sam, "go")
		w.pass(3 * time.Second)
		w.modelCall(1).finish("done")
		w.chat.change(func() { w.chat.before = failing("post", "", 1, chat.ErrRefused) })
		w.pass(10 * time.Second)

		th := w.mention(sam, "go")
		w.pass(3 * time.Second)
		th.expect("Thinking")
	}, func(w *world) {
		w.chat.limits.Removals.Calls = 1
		w.chat.before = failing("post", "", 1, &chat.BusyError{RetryAfter: 5 * time.Second})
	})
}

func TestABacklogOfRedrawsWakesItsConversationsEverLessOften(t *testing.T) {
	const threads = 100
	inWorld(t, chain(`{kind: ask, ask: confirm, question: "Sure?"}`), func(t *testing.T, w *world) {
		for range threads {
			w.mention(sam, "go").say(sam, "yes")
		}
		before := w.replica.taken.Load()
		w.pass(time.Hour)
		// Asking as often as the budget suggests would wake each well over 100 times.
		if each := (w.replica.taken.Load() - before) / threads; each > 20 {
			t.Errorf("each conversation was woken %d times", each)
		}
		if edits := len(w.calls("edit")); edits < 25 {
			t.Errorf("only %d of the hour's 57 edits were used", edits)
		}
		before = w.replica.taken.Load()
		if w.pass(time.Hour); w.replica.taken.Load() != before {
			t.Error("redraws are still tried after an hour")
		}
	}, func(w *world) { w.chat.limits.Edits = chat.Rate{Name: "edits", Calls: 1, Per: time.Minute} })
}
