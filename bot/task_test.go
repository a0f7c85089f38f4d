package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/engine"
)

func TestACrashRepeatsOnlyWhatIsSafeToRepeat(t *testing.T) {
	for step, times := range map[string]int{
		`{kind: http, url: "https://api.example/slow"}`:                 2,
		`{kind: http, url: "https://api.example/slow", method: POST}`:   1,
		`{kind: email, to: kim@example.com, subject: slow, body: text}`: 1,
	} {
		inWorld(t, chain(step, `{kind: reply, text: sent}`), func(t *testing.T, w *world) {
			th := w.mention(sam, "go")
			w.crash()
			w.pass(2 * time.Hour)
			if got := w.outside.requests(); len(got) != times {
				t.Errorf("%s: got %q", step, got)
			}
			th.expect(map[int]string{1: "interrupted", 2: "sent"}[times])
		})
	}
}

func TestACrashInterruptsEachRequestInFlightAndRepeatsNoItem(t *testing.T) {
	workflow := chain(`{kind: for_each, items: "{{ ['a', 'slow1', 'slow2', 'b'] }}", concurrency: 2, on_item_error: continue,
    steps: {send: {kind: http, method: POST, url: "https://api.example/{{ item }}"}}}`, `{kind: reply, text: "{{ a.failed }} of {{ a.count }} failed"}`)
	inWorld(t, workflow, func(t *testing.T, w *world) {
		th := w.mention(sam, "go")
		w.crash()
		th.expect("2 of 4 failed")
		if got := w.outside.requests(); len(got) != 4 {
			t.Errorf("got %q", got)
		}
	})
}

func TestAStoppingReplicaWaitsLongestForCallsThatCannotBeRepeated(t *testing.T) {
	call := func(step string) string { return chain(step, `{kind: reply, text: "all done"}`) }
	for _, test := range []struct {
		workflow, ending string
		waits            time.Duration
	}{
		{call(`{kind: http, url: "https://api.example/brisk"}`), "all done", 0},
		{call(`{kind: http, url: "https://api.example/brisk", method: POST}`), "all done", 15 * time.Second},
		{call(`{kind: email, to: kim@example.com, subject: brisk, body: text}`), "all done", 15 * time.Second},
		{call(`{kind: http, url: "https://api.example/slow", method: POST}`), "interrupted", 20 * time.Second},
		{graph(forEveryone, `{id: build, bash: slow}`), "interrupted", 5 * time.Second},
	} {
		inWorld(t, test.workflow, func(t *testing.T, w *world) {
			th, began := w.mention(sam, "go"), time.Now()
			if w.stop(); time.Since(began).Round(time.Second) != test.waits {
				t.Errorf("%s: stopped after %v", test.workflow, time.Since(began))
			}
			w.start()
			w.pass(time.Minute)
			expectParts(t, []string{visible(th.last().message())}, test.ending)
		})
	}
}

func TestMailGoesOnlyToMembers(t *testing.T) {
	inWorld(t, chain(`{kind: email, to: "{{ input.message }}", subject: hello, body: text}`, `{kind: reply, text: sent}`), func(_ *testing.T, w *world) {
		w.mention(sam, "Kim@example.com").expect("sent")
		w.mention(sam, "guest@example.com").expect("Sorry")
		w.mention(sam, "eve@example.com").expect("Sorry")
		w.asked("mail kim@example.com hello")
	})
}

func TestTheProgressLineCountsItems(t *testing.T) {
	workflow := chain(`{kind: for_each, title: Each file, items: "{{ ['a', 'b', 'c'] }}", progress_label: "file {{ item }}",
    steps: {read: {kind: llm, prompt: x}}}`, `{kind: reply, text: done}`)
	inWorld(t, workflow, func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		w.pass(3 * time.Second)
		th.expect("Each file — 0 of 3 · file a")
		w.modelCall(1).finish("")
		w.modelCall(2).finish("")
		w.pass(2 * time.Second)
		th.expect("Each file — 2 of 3 · file c")
		expectParts(w.t, []string{fmt.Sprint(len(th.last().versions))}, "2")
		w.modelCall(3).finish("")
		th.expect("done")
	})
}

func TestWhatARunStoresGrowsLinearlyWithItsItems(t *testing.T) {
	workflow := "limits: {max_steps: 1000}\n" + chain(`{kind: for_each, items: "{{ input.body.items }}", concurrency: 4,
    steps: {get: {kind: http, url: "https://api.example/{{ item }}"}}}`, `{kind: reply, text: "{{ a.count }} done"}`)
	stored := map[int]int64{}
	for _, count := range []int{90, 900} {
		inWorld(t, workflow, func(t *testing.T, w *world) {
			items := make([]any, count)
			for i := range items {
				items[i] = strings.Repeat("x", 50)
			}
			th := w.newThread("chat", "C1")
			th.startWith(new(engine.Object).Set("items", items))
			th.expect(fmt.Sprint(count, " done"))
			stored[count] = w.replica.written.Load()
			t.Logf("%d items: %d bytes", count, stored[count])
		})
	}
	if stored[900] > 11*stored[90] {
		t.Errorf("stored %v", stored)
	}
}
