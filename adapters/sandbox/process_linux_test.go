package sandbox_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/adapters/sandbox"
)

// sleeper shows that it has begun by its process's name, and outlasts the tests' patience.
var sleeper = program(`import ctypes, signal, time`, `signal.signal(signal.SIGTERM, signal.SIG_IGN)`, `ctypes.CDLL(None).prctl(15, b"sleeper")`, `time.sleep(50)`)

// TestMain stands in for a bot when the tests start it again.
func TestMain(m *testing.M) {
	if os.Getenv("BOBBIN_TEST_BOT") != "" {
		fmt.Println(outcome(sandbox.New(patient).Run(context.Background(), sleeper)))
		return
	}
	m.Run()
}

type process struct{ name, parent string }

// processes lists by their ids those that have not ended.
func processes() map[string]process {
	all := map[string]process{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat)); len(fields) > 3 && fields[2] != "Z" {
			all[fields[0]] = process{fields[1], fields[3]}
		}
	}
	return all
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// sandboxOf waits for a bot's sleeper, and returns it with the processes between them.
func sandboxOf(t *testing.T, bot int) (line []string) {
	t.Helper()
	eventually(t, "the code to start", func() bool {
		all := processes()
		for id, p := range all {
			for line = nil; p.name == "(sleeper)" && id != ""; id = all[id].parent {
				if id == fmt.Sprint(bot) {
					return true
				}
				line = append(line, id)
			}
		}
		return false
	})
	return line
}

func wantEnded(t *testing.T, ids []string) {
	t.Helper()
	eventually(t, fmt.Sprint("the end of ", ids), func() bool {
		all := processes()
		return !slices.ContainsFunc(ids, func(id string) bool { return all[id].name != "" })
	})
}

func TestStopLeavesNoProcess(t *testing.T) {
	needSandbox(t)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan string, 1)
	go func() { ended <- outcome(sandbox.New(patient).Run(ctx, sleeper)) }()
	ids := sandboxOf(t, os.Getpid())
	stop()
	wantEnded(t, ids)
	if got := <-ended; got != context.Canceled.Error() {
		t.Errorf("got %s", got)
	}
}

func TestKilledBotLeavesNoProcess(t *testing.T) {
	needSandbox(t)
	bot := exec.CommandContext(t.Context(), os.Args[0])
	bot.Env = append(os.Environ(), "BOBBIN_TEST_BOT=1")
	if err := bot.Start(); err != nil {
		t.Fatal(err)
	}
	ids := sandboxOf(t, bot.Process.Pid)
	if err := bot.Process.Kill(); err != nil || bot.Wait() == nil {
		t.Fatalf("the bot was not killed: %v", err)
	}
	wantEnded(t, ids)
}

// The short timeouts fall while bubblewrap is still setting up. Run returns only once no
// process holds the sandbox's pipes.
func TestTimeoutEndsTheCodeAtAnyStage(t *testing.T) {
	needSandbox(t)
	for timeout := time.Millisecond; timeout < 300*time.Millisecond; timeout *= 2 {
		got := outcome(sandbox.New(sandbox.Options{Timeout: timeout}).Run(t.Context(), sleeper))
		if want := fmt.Sprint("timeout: the code timed out after ", timeout); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
