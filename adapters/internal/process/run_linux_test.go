package process_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bobbin/bobbin/adapters/internal/process"
)

// TestMain stands in for the bot when it is given a script to run.
func TestMain(m *testing.M) {
	if script := os.Getenv("RUN_AS_BOT"); script != "" {
		code, _ := run(context.Background(), script, os.Stdout)
		os.Exit(code)
	}
	m.Run()
}

func run(ctx context.Context, script string, out io.Writer) (int, error) {
	command := exec.Command("/bin/sh", "-c", script)
	command.Env, command.Stdout, command.Stderr = process.Environment(nil), out, io.Discard
	return process.Run(ctx, command)
}

func newBot(script string) *exec.Cmd {
	bot := exec.Command(os.Args[0])
	bot.Env = append(os.Environ(), "RUN_AS_BOT="+script, "BOT_TOKEN=hush", "GORACE=atexit_sleep_ms=0")
	return bot
}

// family is a script that starts a child in its group and one in a session of its own. Each
// holds a FIFO open, so the FIFO ends when both have.
type family struct {
	script string
	fifo   *os.File
}

func newFamily(t *testing.T) family {
	if _, err := exec.LookPath("setsid"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("setsid is not installed")
	}
	path := filepath.Join(t.TempDir(), "alive")
	err := syscall.Mkfifo(path, 0o600)
	fifo, openErr := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fifo.Close() })
	return family{fifo: fifo, script: "exec 4>" + path + `
		sleep 60 &
		echo "$(setsid env -i /bin/sh -c 'echo ready; exec /bin/sleep 60 >&-' &)"
	`}
}

func (f family) wantGone(t *testing.T) {
	t.Helper()
	_ = f.fifo.SetReadDeadline(time.Now().Add(20 * time.Second))
	if _, err := io.ReadAll(f.fifo); err != nil {
		t.Errorf("a child is still running: %v", err)
	}
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	t.Parallel()
	family := newFamily(t)
	var out strings.Builder
	if code, err := run(t.Context(), family.script+"exit 7", &out); code != 7 || err != nil || out.String() != "ready\n" {
		t.Errorf("got %d, %v, %q", code, err, &out)
	}
	family.wantGone(t)
}

// stopper cancels at the first output.
type stopper context.CancelFunc

func (stop stopper) Write(p []byte) (int, error) {
	stop()
	return len(p), nil
}

func TestChildrenEndWithTheContext(t *testing.T) {
	t.Parallel()
	family := newFamily(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if _, err := run(ctx, family.script+"wait", stopper(stop)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	family.wantGone(t)
}

func TestChildrenEndWhenTheBotIsKilled(t *testing.T) {
	t.Parallel()
	family := newFamily(t)
	bot := newBot(family.script + "wait")
	out, err := bot.StdoutPipe()
	if err := errors.Join(err, bot.Start()); err != nil {
		t.Fatal(err)
	}
	_, err = bufio.NewReader(out).ReadString('\n')
	if err := errors.Join(err, bot.Process.Kill()); err != nil {
		t.Error(err)
	}
	_ = bot.Wait()
	family.wantGone(t)
}

func TestOneProgramsEndLeavesAnotherRunning(t *testing.T) {
	t.Parallel()
	input, feed := io.Pipe()
	output, out := io.Pipe()
	command := exec.Command("cat")
	command.Stdin, command.Stdout, command.Stderr = input, out, io.Discard
	go func() {
		defer feed.Close()
		_, _ = feed.Write([]byte{0})
		_, _ = output.Read(make([]byte, 1))
		_, _ = run(t.Context(), "true", io.Discard)
	}()
	if code, err := process.Run(t.Context(), command); code != 0 || err != nil {
		t.Errorf("got %d, %v", code, err)
	}
}

func TestChildCannotReadItsParentsEnvironment(t *testing.T) {
	t.Parallel()
	out, err := newBot(`env | grep -c hush; grep -ac hush /proc/$PPID/environ || true`).Output()
	if got := strings.Fields(string(out)); err != nil || len(got) == 0 || strings.Trim(strings.Join(got, ""), "0") != "" {
		t.Errorf("got %q, %v", out, err)
	}
}
