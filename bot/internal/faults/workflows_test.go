package faults

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// files are the workflows. An edit changes each VERSION, which renames the steps too, so
// that a run that left its own version could not go on.
var files = map[string]string{
	"echo": `
vars: {heard: {type: number, default: 0}}
steps:
  count: {kind: set, values: {heard: "{{ vars.heard + 1 }}"}}
  tell: {kind: reply, text: "say {{ input.message }} is number {{ count.heard }}"}
edges: [{from: start, to: count}, {from: count, to: tell}]`,

	"essay": `
entry: write
steps:
  write: {kind: llm, reply: true, prompt: "essay {{ input.message }}", retry: {max: 3, backoff_ms: 100}}`,

	"ask": `
steps:
  pickVERSION: {kind: ask, ask: choice, question: "Which, in version VERSION?", options: [Red, Green]}
  tellVERSION: {kind: reply, text: "say {{ pickVERSION.answer }} in version VERSION"}
edges: [{from: start, to: pickVERSION}, {from: pickVERSION, to: tellVERSION}]`,

	"pay": `
steps:
  gateVERSION: {kind: approval, approvers: {roles: [admin]}, message: "Pay {{ input.message }}?", expires_in: 12h}
  pay: {kind: http, method: POST, url: "https://pay.example/", body: "{{ input.message }}", on_error: branch}
  paid: {kind: reply, text: say paid}
  unsure: {kind: reply, text: say interrupted}
  refused: {kind: reply, text: say rejected}
  expired: {kind: reply, text: say expired}
edges:
  - {from: start, to: gateVERSION}
  - {from: gateVERSION, to: pay, branch: approved}
  - {from: gateVERSION, to: refused, branch: rejected}
  - {from: gateVERSION, to: expired, branch: timed_out}
  - {from: pay, to: paid}
  - {from: pay, to: unsure, kind: error}`,

	"page": `
steps:
  gate: {kind: approval, approvers: {roles: [oncall], members: [ana@example.com]}, message: "Page {{ input.message }}?"}
  granted: {kind: reply, text: say approved}
  refused: {kind: reply, text: say rejected}
edges:
  - {from: start, to: gate}
  - {from: gate, to: granted, branch: approved}
  - {from: gate, to: refused, branch: rejected}
  - {from: gate, to: refused, branch: timed_out}`,

	"each": `
steps:
  each:
    kind: for_each
    items: [a, b, c, d]
    concurrency: 2
    steps:
      think: {kind: llm, prompt: "{{ input.message }}{{ item }}", retry: {max: 3, backoff_ms: 100}}
  tell: {kind: reply, text: "say {{ each.results | map(attribute='think.text') | join(' ') }}"}
edges: [{from: start, to: each}, {from: each, to: tell}]`,

	"ticket": `
vars: {issued: {type: number, default: 0, scope: workflow}}
steps:
  draw: {kind: set, values: {issued: "{{ vars.issued + 1 }}"}}
  tell: {kind: reply, text: "say {{ draw.issued }}"}
edges: [{from: start, to: draw}, {from: draw, to: tell}]`,

	"hook": `
triggers: [{kind: webhook, secret_env: HOOK_SECRET, owner: ana@example.com, to: {slack: C0HOOKS000}}]
entry: tell
steps:
  tell: {kind: reply, text: "say {{ input.body.story }}."}`,

	"clock": `
triggers: [{kind: schedule, cron: "* * * * *", owner: ana@example.com, to: {slack: C0CLOCK000}}]
entry: tell
steps:
  tell: {kind: reply, text: say tick}`,

	"graph": `
name: graph
description: Drafts a plan, and acts on it once that is agreed
access: {roles: [viewer]}
nodes:
  - {id: draft, prompt: "plan $ARGUMENTS", retry: {max_attempts: 3, delay_ms: 1000, on_error: all}}
  - {id: agree, depends_on: [draft], approval: {message: "Act on $draft.output?"}}
  - {id: act, depends_on: [agree], bash: ./act}`,
}

// edit saves the next version of each workflow that has versions, or at first of all.
func (t *trial) edit() {
	version := t.version.Load() + 1
	for name, text := range files {
		if version > 1 && !strings.Contains(text, "VERSION") {
			continue
		}
		path := filepath.Join(t.folder, name+".yaml")
		text = strings.ReplaceAll(text, "VERSION", strconv.FormatInt(version, 10))
		// A new file is seen as changed however coarse the file system's clock is.
		if err := errors.Join(os.WriteFile(path+".new", []byte(text), 0o600), os.Rename(path+".new", path)); err != nil {
			t.test.Fatal(err)
		}
	}
	if t.catalog.Reload(); t.catalog.Problems().HasErrors() {
		t.test.Fatal(t.catalog.Problems())
	}
	t.version.Store(version)
}

// unschedule removes the workflow that has a schedule.
func (t *trial) unschedule() {
	if err := os.Remove(filepath.Join(t.folder, "clock.yaml")); err != nil {
		t.test.Fatal(err)
	}
	t.catalog.Reload()
}
