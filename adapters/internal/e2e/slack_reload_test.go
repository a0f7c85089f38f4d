package e2e

import (
	"fmt"
	"testing"
)

const surveyFile = "workflows/survey.yaml"

func survey(version int) string {
	return fmt.Sprintf(`
steps:
  colour: {kind: ask, ask: choice, question: "Question of version %[1]d", options: [Red, Blue]}
  thanks%[1]d: {kind: reply, text: "{{ colour.answer }} in version %[1]d"}
edges:
  - {from: start, to: colour}
  - {from: colour, to: thanks%[1]d}
`, version)
}

func TestWaitingRunKeepsItsVersionThroughAnEditAndARestart(t *testing.T) {
	onBothStores(t, func(t *testing.T, kind storeKind) {
		w := startWorkspace(t, kind)
		w.write(surveyFile, survey(1))
		w.replicas[0].waitLog(1, "a workflow was loaded")
		old := w.ana.Mention(general, "run survey")
		question := old.Wait(contains("Question of version 1"))

		w.write(surveyFile, survey(2))
		w.replicas[0].waitLog(2, "a workflow was loaded")
		w.ben.Mention(general, "run survey").Wait(contains("Question of version 2"))
		w.retire()
		w.join()

		w.ana.Click(question, "Blue")
		old.Wait(contains("Blue in version 1"))
		w.ana.MentionIn(old, "once more")
		w.ana.Click(old.Wait(contains("Question of version 2")), "Red")
		w.expect(old, "Question of version 1", "Blue in version 1", "Question of version 2", "Red in version 2")
	})
}

func TestBrokenEditKeepsTheLastGoodVersion(t *testing.T) {
	t.Parallel()
	w := startWorkspace(t, onBolt)
	w.write("workflows/echo.yaml", "steps:\n  back: {kind: replay, text: broken}\nedges:\n  - {from: start, to: back}\n")
	w.replicas[0].waitLog(1, `echo.yaml:2:16: unknown kind`)
	w.expect(w.ana.Mention(general, "hello"), "You said: hello")

	// A new process has no good version to fall back on, and says so.
	w.retire()
	w.join()
	w.expect(w.ana.Mention(general, "hello"), `the workflow "echo" has errors`)
}
