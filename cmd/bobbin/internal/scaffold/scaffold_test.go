package scaffold

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
)

func TestTheFirstSettingsLoadWithEveryExampleSwitchedOn(t *testing.T) {
	_, examples, _ := strings.Cut(string(firstSettings(nil)), "\n\n")
	s := settings.Load(settings.FileName, regexp.MustCompile(`(?m)^# `).ReplaceAll([]byte(examples), nil))
	if problems := s.Problems(); len(problems) > 0 || s.DefaultWorkflow != firstWorkflow {
		t.Errorf("the default workflow is %q, and the problems are:\n%s", s.DefaultWorkflow, problems)
	}
}
