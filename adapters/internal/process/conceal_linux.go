package process

import (
	"bytes"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// conceal keeps this process's environment and memory from its children. Root can still
// read the memory. Each measure is taken if the system allows it.
var conceal = sync.OnceFunc(func() {
	blankFirstEnvironment()
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
})

// environmentField is the place of env_start, which env_end follows, among the fields of
// /proc/self/stat after the program's name.
const environmentField = 47

// blankFirstEnvironment overwrites what /proc/PID/environ shows. Go works with a copy.
func blankFirstEnvironment() {
	stat, _ := os.ReadFile("/proc/self/stat") // then it has no fields
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < environmentField+2 {
		return
	}
	start, _ := strconv.ParseInt(string(fields[environmentField]), 10, 64)
	end, _ := strconv.ParseInt(string(fields[environmentField+1]), 10, 64)
	if start <= 0 || end <= start {
		return
	}
	if memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0); err == nil {
		_, _ = memory.WriteAt(make([]byte, end-start), start)
		memory.Close()
	}
}
