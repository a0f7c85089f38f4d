package mcp

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// exitWait is how long a process has to exit after its input closes, and again
	// after it is asked to.
	exitWait = time.Second
	// tailSize is how much of a process's standard error is kept.
	tailSize = 16 << 10
)

// process is a server's program, which the SDK starts.
type process struct {
	command *exec.Cmd
	stderr  tail
}

// newProcess prepares a process that is killed when ctx ends.
func newProcess(ctx context.Context, options Options) *process {
	p := &process{command: exec.CommandContext(ctx, options.Command[0], options.Command[1:]...)}
	p.command.Dir, p.command.Env, p.command.Stderr = options.Folder, environment(options.Variables), &p.stderr
	p.command.SysProcAttr, p.command.WaitDelay = processAttributes(), exitWait
	p.command.Cancel = func() error { return killGroup(p.command.Process) }
	return p
}

// kill ends the process and those that it started.
func (p *process) kill() {
	if p.command.Process != nil {
		_ = killGroup(p.command.Process) // it fails if all have ended
	}
}

// environment is never nil, which would pass everything on.
func environment(variables []string) []string {
	allowed := append([]string{"PATH", "HOME", "LANG", "LANGUAGE"}, variables...)
	passed := []string{}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "LC_") || slices.ContainsFunc(allowed, func(other string) bool { return sameVariable(name, other) }) {
			passed = append(passed, entry)
		}
	}
	return passed
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
