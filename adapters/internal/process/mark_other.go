//go:build unix && !linux

package process

import "syscall"

// mark does nothing here, so a child that leaves its group is not found.
type mark struct{}

func newMark(int) mark { return mark{} }

func (mark) killAll() {}

func killMarkedScript() string { return "" }

func dieWithParent(*syscall.SysProcAttr) {}
