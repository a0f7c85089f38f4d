//go:build unix && !linux

package mcp

import "syscall"

// dieWithParent does nothing here. An orphan learns of it when its input closes.
func dieWithParent(*syscall.SysProcAttr) {}
