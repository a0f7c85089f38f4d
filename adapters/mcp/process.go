package mcp

import (
	"context"
	"os/exec"
	"time"

	"github.com/bobbin/bobbin/adapters/internal/process"
)

// exitWait is how long a process has to exit after its input closes, and again
// after it is asked to.
const exitWait = time.Second

// program is a server's process, which the SDK starts.
type program struct {
	command *exec.Cmd
	stderr  process.Tail
}

// newProgram prepares a process that is killed when ctx ends.
func newProgram(ctx context.Context, options Options) *program {
	p := &program{command: exec.CommandContext(ctx, options.Command[0], options.Command[1:]...)}
	p.command.Dir, p.command.Env, p.command.Stderr = options.Folder, process.Environment(options.Variables), &p.stderr
	p.command.SysProcAttr, p.command.WaitDelay = process.Attributes(), exitWait
	p.command.Cancel = func() error { return process.KillGroup(p.command.Process) }
	return p
}

// kill ends the process and those that it started.
func (p *program) kill() {
	if p.command.Process != nil {
		_ = process.KillGroup(p.command.Process) // it fails if all have ended
	}
}
