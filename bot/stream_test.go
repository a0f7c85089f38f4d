package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

func texts(versions []chat.Message) []string {
	var texts []string
	for _, version := range versions {
		texts = append(texts, version.Text)
	}
	return texts
}

// body joins the text of all that is in a thread.
func (th thread) body() string {
	var pieces []string
	for _, post := range th.posts() {
		pieces = append(pieces, post.message().Text)
	}
	return strings.Join(pieces, " ")
}

func words(prefix string, count int) string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprint(prefix, i))
	}
	return strings.Join(all, " ")
}

func TestStreamPostsAtOnceAndCoalescesEdits(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		th := w.mention(sam, "hi")
		call := w.modelCall(1)
		call.write("One")
		th.expect("Answer\nOne")
		call.write(" two")
		call.write(" **three")
		w.pass(10 * time.Second)
		call.write("** four")
		call.finish(" five")

		reply := th.last()
		want := []string{"One", "One two **three**", "One two **three** four", "One two **three** four five"}
		if got := texts(reply.versions); !slices.Equal(got, want) {
			t.Errorf("the versions are %q, want %q", got, want)
		}
		if labels(reply.message()) != nil || len(w.calls("post")) != 1 {
			t.Errorf("%d posts, and the last has %q", len(w.calls("post")), labels(reply.message()))
		}
		if step := w.run().Steps["a"]; step.Usage.OutputTokens != 3 || step.EndedAt.Sub(step.StartedAt) < 10*time.Second || step.Input.At("prompt") != "hi" {
			t.Errorf("the step's record is %+v", step)
		}
	})
}

func TestLongStreamFreezesFullPieces(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		th := w.mention(sam, "hi")
		call, text := w.modelCall(1), words("wörd", 700)
		for piece := range slices.Chunk([]rune(text), 300) {
			call.write(string(piece))
			w.pass(2 * time.Second)
		}
		first := th.posts()[0]
		call.finish("")
		if th.body() != text || len(th.posts()) < 3 {
			t.Errorf("%d messages hold %q", len(th.posts()), th.body())
		}
		if len(th.posts()[0].versions) != len(first.versions) || labels(first.message()) != nil {
			t.Error("the first piece was not frozen when it was full")
		}
	})
}

func TestStreamIsFinishedInTheSameMessagesAfterACrash(t *testing.T) {
	for name, second := range map[string]string{"shorter": "Short.", "longer": words("new", 900)} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, streamed, func(t *testing.T, w *world) {
				th := w.mention(sam, "hi")
				w.modelCall(1).write(words("old", 400))
				before := th.posts()
				w.crash()
				w.modelCall(2).write(second[:5])
				w.pass(time.Second)
				w.modelCall(2).finish(second[5:])
				if len(before) != 2 || th.posts()[0].id != before[0].id || th.body() != second {
					t.Errorf("%d messages became %q", len(before), th.body())
				}
			})
		})
	}
}

func TestRetryWritesIntoTheSameMessage(t *testing.T) {
	broken := &engine.Failure{Kind: engine.FailProvider, Message: "the stream broke off"}
	workflow := chain(`{kind: llm, reply: true, prompt: hi, retry: {max: 1, backoff_ms: 20000}}`)
	inWorld(t, workflow, func(_ *testing.T, w *world) {
		for i, secondFails := range []bool{false, true} {
			th := w.mention(sam, "hi")
			w.modelCall(2*i + 1).write("First")
			w.modelCall(2*i + 1).write(" try")
			w.modelCall(2*i + 1).fail(broken)
			w.pass(20 * time.Second)
			if secondFails {
				w.modelCall(2*i + 2).fail(broken)
				th.expect("First try\nThis reply was not finished.", "the stream broke off")
			} else {
				w.modelCall(2*i + 2).finish("Second try")
				th.expect("Second try")
			}
		}
	})
}

func TestStopButtonOnAStream(t *testing.T) {
	inWorld(t, streamed, func(_ *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.modelCall(1).write("Half")
		w.press(kim, th.last(), "Stop")
		w.whispered(kim, "for the person who started")
		w.press(sam, th.last(), "Stop")
		th.expect("Half\nThis reply was not finished.", "Stopped")
	})
}

func TestFailedLastEditIsPostedAnew(t *testing.T) {
	for name, fault := range map[string]error{
		"refused": chat.ErrRefused, "too long": chat.ErrTooLong, "unknown": errDead, "busy": &chat.BusyError{RetryAfter: time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, streamed, func(_ *testing.T, w *world) {
				th := w.mention(sam, "hi")
				w.modelCall(1).write("Half")
				w.chat.change(func() { w.chat.before = failing("edit", "", always, fault) })
				w.modelCall(1).finish(" and whole")
				w.pass(4 * time.Second)
				th.expect("Half and whole")
			})
		})
	}
}

// busiestMinute counts the most calls within any one minute.
func busiestMinute(times []time.Time) (most int) {
	for i, from := range times {
		within, _ := slices.BinarySearchFunc(times[i:], from.Add(time.Minute), time.Time.Compare)
		most = max(most, within)
	}
	return most
}

func TestManyStreamsShareOneBudget(t *testing.T) {
	const streams = 120
	inWorld(t, streamed, func(t *testing.T, w *world) {
		var threads []thread
		var calls []*modelCall
		for i := range streams {
			threads, calls = append(threads, w.mention(sam, "hi")), append(calls, w.modelCall(i+1))
		}
		for second := range 90 {
			for i, call := range calls {
				if end := 10 + i*80/streams; second < end {
					call.write("word ")
				} else if second == end {
					call.finish("end")
					if got, want := threads[i].last().message().Text, strings.Repeat("word ", end)+"end"; got != want {
						t.Fatalf("reply %d is %q just after its model finished", i, got)
					}
				}
			}
			w.pass(time.Second)
		}
		for _, th := range threads {
			th.expect("end")
		}
		if edits, removals := busiestMinute(w.calls("edit")), busiestMinute(w.calls("remove")); edits < 25 || edits > 50 || removals > 50 {
			t.Errorf("the busiest minutes had %d edits and %d removals", edits, removals)
		}
	})
}

func TestRedrawsNeverDelayAPost(t *testing.T) {
	inWorld(t, choice, func(t *testing.T, w *world) {
		var threads []thread
		for range 60 {
			th := w.mention(sam, "go")
			th.say(sam, "red")
			th.expect("Which?", "chose Red")
			threads = append(threads, th)
		}
		w.pass(2 * time.Minute)
		for _, th := range threads {
			th.expect("answered: Red", "chose Red")
		}
		if edits := busiestMinute(w.calls("edit")); edits > 50 {
			t.Errorf("%d edits in one minute", edits)
		}
	})
}

func TestTablesAreRewrittenWhereTheyCannotBeShown(t *testing.T) {
	const table = "| a | b |\n|---|---|\n| 1 | 2 |"
	inWorld(t, streamed, func(t *testing.T, w *world) {
		streaming := w.mention(sam, "hi")
		w.modelCall(1).write(table[:12])
		w.modelCall(1).finish(table[12:])
		for _, th := range []thread{streaming, w.mention(sam, "run plain \n\n"+table)} {
			if text := th.body(); !strings.Contains(text, "```") || strings.Contains(text, "|---") {
				t.Errorf("the table reads %q", text)
			}
		}
	}, func(w *world) {
		w.chat.limits.NoTables = true
		w.save("plain", chain(`{kind: reply, text: "{{ input.message }}"}`))
	})
}

func TestStreamedTableThatOutgrowsAMessageKeepsEveryRowOnce(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		th := w.mention(sam, "hi")
		call := w.modelCall(1)
		call.write("| name | note |\n|---|---|\n")
		for row := range 150 {
			// Each row is wider than the one before, which moves every cut.
			call.write(fmt.Sprintf("| <%d> | %s |\n", row, strings.Repeat("x", row/4)))
			w.pass(300 * time.Millisecond)
		}
		call.finish("")
		w.pass(time.Minute)
		for row := range 150 {
			if count := strings.Count(th.body(), fmt.Sprintf("<%d>", row)); count != 1 {
				t.Fatalf("row %d is there %d times", row, count)
			}
		}
		if edits := busiestMinute(w.calls("edit")); edits > 50 || len(th.posts()) < 3 {
			t.Errorf("%d messages, and %d edits in one minute", len(th.posts()), edits)
		}
	}, func(w *world) { w.chat.limits.NoTables = true })
}

func TestProgressLine(t *testing.T) {
	slow := chain(`{kind: llm, title: Thinking, prompt: hi}`, `{kind: llm, title: Writing, reply: true, prompt: hi}`)
	inWorld(t, slow, func(t *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.pass(1900 * time.Millisecond)
		th.expect()
		w.pass(200 * time.Millisecond)
		th.expect("Thinking…")
		line := th.last()
		w.modelCall(1).finish("thought")
		if th.expect("Writing…"); th.last().id != line.id {
			t.Error("the line was not updated in place")
		}
		w.crash()
		th.expect("Writing…")
		w.modelCall(3).write("Words")
		th.expect("Writing\nWords")
		w.modelCall(3).finish(".")

		stopped := w.mention(sam, "hi")
		w.pass(3 * time.Second)
		w.press(sam, stopped.last(), "Stop")
		stopped.expect("Stopped")
	})
}

func TestProgressLineDuringALongBackoff(t *testing.T) {
	inWorld(t, chain(`{kind: llm, prompt: hi, retry: {max: 1, backoff_ms: 30000}}`, `{kind: reply, text: done}`), func(_ *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.modelCall(1).fail(errDead)
		w.pass(29 * time.Second)
		th.expect("a…")
		w.pass(time.Second)
		w.modelCall(2).finish("ok")
		th.expect("done")
	})
}

func TestPieceThatWasPostedAnewIsStillPartOfItsStream(t *testing.T) {
	inWorld(t, streamed, func(t *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.modelCall(1).write("First")
		w.chat.change(func() { w.chat.before = failing("edit", "", 1, chat.ErrRefused) })
		w.modelCall(1).write(" " + words("old", 400))
		w.pass(2 * time.Second)
		w.crash()
		second := words("new", 400)
		if w.modelCall(2).finish(second); th.body() != second {
			t.Errorf("the thread holds %q", th.body())
		}
	})
}

func TestOutageLeavesARewrittenStreamInOrder(t *testing.T) {
	// The second attempt has begun to grow in the first message, or it has not.
	for _, shown := range []string{"Again ", ""} {
		inWorld(t, streamed, func(t *testing.T, w *world) {
			th := w.mention(sam, "hi")
			w.modelCall(1).write(words("old", 400))
			w.crash()
			w.modelCall(2).write(shown)
			w.chat.change(func() { w.chat.before = failing("edit", "new", 10, errDead) })
			w.modelCall(2).finish(words("new", 400))
			if w.pass(5 * time.Minute); th.body() != shown+words("new", 400) || len(w.calls("remove")) > 0 {
				t.Errorf("after %d removals the thread holds %q", len(w.calls("remove")), th.body())
			}
		})
	}
}

func TestShorterSecondAttemptDoesNotWaitForItsEdit(t *testing.T) {
	inWorld(t, streamed, func(_ *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.modelCall(1).write(words("old", 400))
		w.crash()
		w.chat.change(func() { w.chat.before = failing("edit", "", always, errDead) })
		w.modelCall(2).finish("short")
		w.pass(10 * time.Second)
		th.expect("short")
	})
}

func TestStopAfterACrashKeepsWhatWasShown(t *testing.T) {
	inWorld(t, streamed, func(_ *testing.T, w *world) {
		th := w.mention(sam, "hi")
		w.modelCall(1).write("One")
		w.modelCall(1).write(" two")
		w.pass(2 * time.Second)
		w.crash()
		th.say(sam, "stop")
		th.expect("One two\nThis reply was not finished.", "Stopped")
	})
}
