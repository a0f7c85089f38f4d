package compose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/engine"
)

func TestATypedQuestionSaysWhatItTakes(t *testing.T) {
	for _, c := range []struct {
		question engine.Question
		notes    []string
		buttons  int
	}{
		{engine.Question{Type: engine.FreeText, Hint: "Like T-1"}, []string{"Like T-1"}, 1},
		{engine.Question{Type: engine.Number}, nil, 1},
		{engine.Question{Type: engine.Number, Bounds: engine.Bounds{Min: new(0.5)}}, []string{"Answer with a number of at least 0.5."}, 1},
		{engine.Question{Type: engine.File, Hint: "A PDF"}, []string{"A PDF", "Attach the file to your reply."}, 0},
	} {
		message := compose.Question(&engine.Run{ID: "r1"}, &engine.Wait{Question: &c.question}, "Not that.", chat.Limits{})
		if !slices.Equal(message.Notes, c.notes) || len(message.Buttons) != c.buttons {
			t.Errorf("%s is drawn as %+v", c.question.Type, message)
		}
		if prompt := compose.AnswerForm(compose.Control{}, &c.question).Prompt; !strings.HasSuffix(prompt, strings.Join(c.notes, "\n\n")) {
			t.Errorf("the form for %s says %q", c.question.Type, prompt)
		}
	}
}
