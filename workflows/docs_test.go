package workflows_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/workflows"
)

var (
	yamlBlock     = regexp.MustCompile("(?ms)^( *)```ya?ml[^\n]*\n(.*?)^ *```")
	topLevelSteps = regexp.MustCompile(`(?m)^(steps|agents|nodes):`)
	nameField     = regexp.MustCompile(`(?m)^name: (.+)`)
	agentPath     = regexp.MustCompile(`^\s*# agents/(.+)\.yaml`)
)

func TestDocumentedWorkflowsLoad(t *testing.T) {
	pages := glob(t, "../docs/*.md")
	if _, err := os.Stat("../README.md"); err == nil {
		pages = append(pages, "../README.md")
	}
	examples := 0
	for _, page := range pages {
		text, agents := read(t, page), workflows.Agents{}
		for _, at := range yamlBlock.FindAllStringSubmatchIndex(text, -1) {
			// Blank lines in place of the prose make a problem's line that of the page.
			block := strings.Repeat("\n", strings.Count(text[:at[4]], "\n")) + text[at[4]:at[5]]
			block = strings.ReplaceAll(block, "\n"+text[at[2]:at[3]], "\n")
			if agent := agentPath.FindStringSubmatch(block); agent != nil {
				agents[agent[1]] = workflows.AgentFile{Path: filepath.Base(page), Text: block}
			}
			if !topLevelSteps.MatchString(block) {
				continue
			}
			examples++
			path := filepath.Base(page)
			if name := nameField.FindStringSubmatch(block); name != nil {
				path = filepath.Join(path, name[1]+".yaml")
			}
			if _, problems := workflows.Load(path, []byte(block), nil, &workflows.Library{Agents: agents}); len(problems) > 0 {
				t.Error(problems)
			}
		}
	}
	if examples == 0 {
		t.Error("no page has an example")
	}
}
