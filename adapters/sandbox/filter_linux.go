//go:build linux && (amd64 || arm64)

package sandbox

import (
	"encoding/binary"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// forbidden are the system calls that fail in the sandbox.
var forbidden = []uint32{
	// With one process and one thread the limits hold for the whole program, and for root,
	// whom no limit on the number of processes binds.
	unix.SYS_CLONE, unix.SYS_CLONE3, unix.SYS_UNSHARE,
	// Some families of socket reach past a network namespace.
	unix.SYS_SOCKET, unix.SYS_IO_URING_SETUP,
	// These hold memory outside the address space.
	unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_SHMGET, unix.SYS_SEMGET, unix.SYS_MSGGET, unix.SYS_MQ_OPEN,
	// These reach the user's keys, bubblewrap's own process, or deep into the kernel.
	unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_WRITEV,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
}

// Only amd64 has these. The calls of its x32 variant are numbered from firstX32.
const (
	fork, vfork = 57, 58
	firstX32    = 1 << 30
)

// filter is a seccomp program that refuses the forbidden calls, and all of another architecture.
func filter() []unix.SockFilter {
	const (
		load, is, atLeast  = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE
		numberAt, familyAt = 0, 4
	)
	family, calls := uint32(unix.AUDIT_ARCH_AARCH64), forbidden
	if runtime.GOARCH == "amd64" {
		family, calls = unix.AUDIT_ARCH_X86_64, slices.Concat(forbidden, []uint32{fork, vfork})
	}
	refuse := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	program := []unix.SockFilter{
		{Code: load, K: familyAt}, {Code: is, K: family, Jt: 1}, refuse,
		{Code: load, K: numberAt}, {Code: atLeast, K: firstX32, Jf: 1}, refuse,
	}
	for _, call := range calls {
		program = append(program, unix.SockFilter{Code: is, K: call, Jf: 1}, refuse)
	}
	return append(program, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
}

// openFilter returns a pipe from which bubblewrap can read the filter.
func openFilter() (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if err := binary.Write(writer, binary.NativeEndian, filter()); err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}
