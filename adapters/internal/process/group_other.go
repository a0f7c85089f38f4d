//go:build !unix

package process

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// Attributes are nil, since there are no process groups here.
func Attributes() *syscall.SysProcAttr { return nil }

// KillGroup ends the process alone.
func KillGroup(leader *os.Process) error { return leader.Kill() }

func start(command *exec.Cmd) (kill func(), _ error) {
	return func() { _ = KillGroup(command.Process) }, command.Start()
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

func sameVariable(a, b string) bool { return strings.EqualFold(a, b) }
