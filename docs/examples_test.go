package docs_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

var (
	yamlBlock = regexp.MustCompile("(?ms)^( *)```ya?ml[^\n]*\n(.*?)^ *```")
	// homeFile is a block that follows a sentence which ends in its path.
	homeFile  = regexp.MustCompile("(?ms)`((?:data|commands)/[^`\n]+)`:\n\n```\\w*\n(.*?)^```")
	agentPath = regexp.MustCompile(`^\s*# agents/(.+)\.yaml`)
	nameField = regexp.MustCompile(`(?m)^name: (.+)`)
	// A block with one of the first keys is a workflow, and one with only the second a part of one.
	workflowKey = regexp.MustCompile(`(?m)^(steps|agents|nodes):`)
	fragmentKey = regexp.MustCompile(`(?m)^(vars|triggers|guardrails|access|limits|follow_ups):`)
)

func TestExamplesLoadWithoutProblems(t *testing.T) {
	formats := map[engine.Format]bool{}
	for page, text := range pages(t) {
		library := &workflows.Library{Agents: workflows.Agents{}, Files: filesOn(text)}
		for _, block := range examples(text) {
			if name := agentPath.FindStringSubmatch(block); name != nil {
				library.Agents[name[1]] = workflows.AgentFile{Path: page, Text: block}
				if problems := workflows.CheckAgent(library.Agents[name[1]], nil); len(problems) > 0 {
					t.Error(problems)
				}
			} else if workflowKey.MatchString(block) || fragmentKey.MatchString(block) {
				formats[load(t, page, block, library)] = true
			}
		}
	}
	if !formats[engine.Steps] || !formats[engine.Nodes] {
		t.Errorf("the examples have only the formats %v", formats)
	}
}

// examples returns a page's YAML blocks. Blank lines in place of the prose make a problem's
// line that of the page.
func examples(text string) (blocks []string) {
	for _, at := range yamlBlock.FindAllStringSubmatchIndex(text, -1) {
		block := strings.Repeat("\n", strings.Count(text[:at[4]], "\n")) + text[at[4]:at[5]]
		blocks = append(blocks, strings.ReplaceAll(block, "\n"+text[at[2]:at[3]], "\n"))
	}
	return blocks
}

func filesOn(text string) workflows.Pinned {
	files := workflows.Pinned{}
	for _, match := range homeFile.FindAllStringSubmatch(text, -1) {
		files[match[1]] = []byte(match[2])
	}
	return files
}

// load gives a fragment a step first, and returns the format if there is no problem.
func load(t *testing.T, path, block string, library *workflows.Library) engine.Format {
	t.Helper()
	if !workflowKey.MatchString(block) {
		block += "entry: greet\nsteps: {greet: {kind: reply, text: Hello}}\n"
	}
	if name := nameField.FindStringSubmatch(block); name != nil {
		path = filepath.Join(path, name[1]+".yaml")
	}
	definition, problems := workflows.Load(path, []byte(block), nil, library)
	if len(problems) > 0 {
		t.Error(problems)
		return ""
	}
	return definition.Format
}
