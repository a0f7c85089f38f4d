package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

func TestOnlyThePersonAskedAnswersAndOnlyOnce(t *testing.T) {
	inWorld(t, choice, func(t *testing.T, w *world) {
		th := w.mention(sam, "go")
		question := th.last()
		w.press(kim, question, "Red")
		th.say(kim, "Red")
		w.whispered(kim, "for the person who started")

		w.press(sam, question, "Green")
		w.press(sam, question, "Red")
		w.whispered(sam, "no longer waiting")
		th.expect("Sam answered: Green", "chose Green")
		if left := labels(th.posts()[0].message()); left != nil {
			t.Errorf("the question still has %q", left)
		}
		if len(w.calls("redraw")) != 1 || len(w.calls("edit")) != 0 {
			t.Error("the question was not redrawn through the click")
		}
	})
}

func TestEachTypeOfQuestion(t *testing.T) {
	menu := func(selected ...int) func(*world, *posted) {
		return func(w *world, on *posted) {
			w.click(chat.Click{Origin: on.origin(sam), Action: on.message().Menu.Action, Selected: selected})
		}
	}
	button := func(label string) func(*world, *posted) {
		return func(w *world, on *posted) { w.press(sam, on, label) }
	}
	form := func(text string) func(*world, *posted) {
		return func(w *world, on *posted) { w.submit(sam, on, "Answer", text) }
	}
	long := strings.Repeat("x", 81)
	tests := []struct {
		name, fields, typed string
		tap                 func(*world, *posted)
		want                string
	}{
		{"confirm", "ask: confirm", "No", button("No"), "no"},
		{"choice", "ask: choice, options: [a, " + long + "]", "2", button(long), long},
		{"multi", "ask: multi, options: [a, b, c]", "c and A", menu(2, 0), "a, c"},
		{"scale", "ask: scale, scale: {min: 0, max: 10}", "7", button("7"), "7"},
		{"wide scale", "ask: scale, scale: {min: 10, max: 30}", "12", menu(2), "12"},
		{"very wide scale", "ask: scale, scale: {max: 5000}", "1234", form("1234"), "1234"},
		{"text", "ask: text", "run the tests", form("run the tests"), "run the tests"},
		{"an option named stop", "ask: choice, options: [Go, Stop]", "stop", button("Stop"), "Stop"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			inWorld(t, chain(`{kind: ask, question: "Well?", `+test.fields+`}`, `{kind: reply, text: "<{{ a.answer }}>"}`), func(_ *testing.T, w *world) {
				typed, tapped := w.mention(sam, "go"), w.mention(sam, "go")
				typed.say(sam, test.typed)
				test.tap(w, tapped.last())
				typed.expect("answered: "+test.want, "<"+test.want+">")
				tapped.expect("answered: "+test.want, "<"+test.want+">")
			})
		})
	}
}

func TestMisfitAsksAgain(t *testing.T) {
	inWorld(t, choice, func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		first := th.last()
		th.say(sam, "@kim what do you think?", toKim)
		th.say(sam, "Blue")
		th.expect("Asked again below", "not one of the options")
		w.press(sam, first, "Red")
		th.expect("Asked again below", "answered: Red", "chose Red")
	})
}

func TestAMentionAloneAnswersWho(t *testing.T) {
	inWorld(t, chain(`{kind: ask, ask: text, question: "Who?"}`, `{kind: reply, text: "it is {{ a.answer }}"}`), func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		th.say(sam, "@kim do you know?", toKim)
		th.say(sam, "@kim", toKim)
		th.expect("Who?", "it is @Kim")
	})
}

func TestEmptyMenuIsNoAnswer(t *testing.T) {
	inWorld(t, chain(`{kind: ask, ask: multi, question: "Which?", options: [a, b]}`), func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		w.click(chat.Click{Origin: th.last().origin(sam), Action: th.last().message().Menu.Action})
		w.whispered(sam, "at least one")
		th.expect("Which?")
	})
}

func TestOldButtonNeverAnswersALaterQuestion(t *testing.T) {
	twice := chain(`{kind: ask, ask: confirm, question: "First?"}`, `{kind: ask, ask: confirm, question: "Second?"}`)
	inWorld(t, twice, func(t *testing.T, w *world) {
		th := w.mention(sam, "go")
		first := th.last()
		w.press(sam, first, "Yes")
		w.press(sam, first, "Yes")
		w.whispered(sam, "no longer waiting")

		w.pass(91 * 24 * time.Hour)
		if response := w.press(sam, first, "Yes"); !strings.Contains(response.Private, "no longer waiting") {
			t.Errorf("a click on an expired conversation got %+v", response)
		}
		th.say(sam, "anew", mentioned)
		w.press(sam, first, "Yes")
		w.whispered(sam, "no longer waiting")
		th.expect("First?", "Second?", "First?")
	})
}

func TestAQuestionBlocksOnlyThePersonAsked(t *testing.T) {
	inWorld(t, choice, func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		th.say(kim, "me too", mentioned)
		th.say(kim, "green")
		th.say(sam, "red")
		th.expect("Sam answered: Red", "Kim answered: Green", "chose Green", "chose Red")
	})
}

func TestWhatWasTypedBeforeAQuestionIsNoAnswer(t *testing.T) {
	inWorld(t, chain(`{kind: llm, prompt: "{{ input.message }}"}`, `{kind: ask, ask: text, question: "Why?"}`, `{kind: reply, text: "as {{ b.answer }}"}`), func(t *testing.T, w *world) {
		th := w.mention(sam, "one")
		th.say(sam, "two", mentioned)
		w.modelCall(1).finish("ok")
		th.say(sam, "because")
		th.expect("Why?", "as because")
		if prompt := w.modelCall(2).prompt(); prompt != "two" {
			t.Errorf("the second turn is for %q", prompt)
		}
	})
}

func TestTopLevelDirectMessageAnswersTheNewestQuestion(t *testing.T) {
	inWorld(t, choice, func(_ *testing.T, w *world) {
		older, newer := w.message("go"), w.message("run main")
		again := func(e *chat.Event) { e.Keys = []string{"delivered twice"} }
		w.newThread("chat", "Dsam").say(sam, "green", topLevel, again)
		w.newThread("chat", "Dsam").say(sam, "green", topLevel, again)
		newer.expect("Which?", "chose Green")
		older.expect("Which?")

		w.message("red").expect()
		older.expect("Which?", "chose Red")
		w.message("go").expect("Which?")
	})
}

func TestAccessIsCheckedOnEachAnswer(t *testing.T) {
	inWorld(t, choice+"access: {roles: [oncall]}\n", func(_ *testing.T, w *world) {
		th := w.mention(kim, "go")
		question := th.last()
		w.chat.change(func() { w.chat.groups["G1"] = nil })
		w.press(kim, question, "Red")
		w.whispered(kim, "may not use")
		th.say(kim, "Red")
		th.expect("Which?", "may not use")
	}, func(w *world) { w.chat.groups["G1"] = []chat.UserID{kim} })
}

func TestWaitingRunKeepsItsVersion(t *testing.T) {
	inWorld(t, choice, func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		w.save("main", echo)
		w.crash()
		w.press(sam, th.last(), "Red")
		th.say(sam, "new", mentioned)
		th.expect("Which?", "chose Red", "echo new")
	})
}

func TestLongQuestionKeepsItsButtonsOnTheLastPage(t *testing.T) {
	inWorld(t, chain(`{kind: ask, ask: confirm, question: "{{ input.message }}"}`, `{kind: reply, text: done}`), func(t *testing.T, w *world) {
		th := w.mention(sam, strings.Repeat("A sentence. ", 300)+"Agreed?")
		if posts := th.posts(); len(posts) < 2 || labels(posts[0].message()) != nil || !slices.Contains(labels(th.last().message()), "Yes") {
			t.Fatalf("the question is in %d messages", len(posts))
		}
		w.press(sam, th.last(), "Yes")
		posts := th.posts()
		if text := posts[len(posts)-2].text(); !strings.HasSuffix(text, "Agreed?\nSam answered: yes") || w.run().Status != engine.Succeeded {
			t.Errorf("its last page is %q", text)
		}
	})
}

func TestWhatHasNotBeenShownCannotBeAnswered(t *testing.T) {
	busy := &chat.BusyError{RetryAfter: 10 * time.Second}
	twice := chain(`{kind: ask, ask: confirm, question: "First?"}`, `{kind: ask, ask: confirm, question: "Delete all?"}`, `{kind: reply, text: done}`)
	for _, test := range []struct {
		name, workflow, delayed string
		before, after           []string
	}{
		{"a question", twice, "Delete all?", []string{"answered: yes", "Delete all?"}, []string{"", "answered: no", "done"}},
		{"an approval", gate(""), "May I", []string{"May I", "Waiting for you"}, []string{"Rejected", "", "outcome"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			inWorld(t, test.workflow, func(_ *testing.T, w *world) {
				th := w.mention(sam, "go")
				th.say(sam, "yes")
				th.say(sam, "yes")
				w.pass(time.Minute)
				th.expect(test.before...)
				th.say(sam, "no")
				th.expect(test.after...)
			}, func(w *world) { w.chat.before = failing("post", test.delayed, 1, busy) })
		})
	}
}

func TestQuestionWhosePostWasNotConfirmedCanBeAnswered(t *testing.T) {
	inWorld(t, choice, func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		th.say(sam, "red")
		w.pass(time.Minute)
		th.expect("answered: Red", "chose Red")
	}, func(w *world) { w.chat.after = failing("post", "Which?", 1, errDead) })
}

func TestQueueBehindAQuestionIsFullOnlyForThePersonAsked(t *testing.T) {
	inWorld(t, chain(`{kind: llm, prompt: x}`, `{kind: ask, ask: choice, question: "Which?", options: [Red, Green]}`), func(_ *testing.T, w *world) {
		th := w.mention(sam, "go")
		for range 50 {
			th.say(sam, "more", mentioned)
		}
		w.modelCall(1).finish("done")
		th.say(kim, "run echo hello", mentioned)
		th.expect("Which?", "echo hello")
	}, func(w *world) { w.save("echo", echo) })
}
