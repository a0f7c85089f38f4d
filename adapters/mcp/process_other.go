//go:build !unix

package mcp

import (
	"os"
	"strings"
	"syscall"
)

func processAttributes() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) error { return leader.Kill() }

func sameVariable(a, b string) bool { return strings.EqualFold(a, b) }
