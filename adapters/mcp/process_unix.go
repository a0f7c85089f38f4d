//go:build unix

package mcp

import (
	"os"
	"syscall"
)

// processAttributes gives the process a group of its own, out of reach of a
// terminal's Ctrl-C.
func processAttributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attributes)
	return attributes
}

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func sameVariable(a, b string) bool { return a == b }
