package bolt_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/storetest"
)

const victimVariable = "BOBBIN_TEST_VICTIM_FILE"

// alarmTime is a day after a synctest bubble starts.
var alarmTime = time.Date(2000, 1, 2, 0, 0, 0, 0, time.UTC)

func TestWorkSurvivesAKill(t *testing.T) {
	if path := os.Getenv(victimVariable); path != "" {
		synctest.Test(t, func(t *testing.T) { workUntilKilled(t, path) })
		return
	}
	path := tempPath(t)
	runAndKillVictim(t, path)

	synctest.Test(t, func(t *testing.T) {
		f, s := open(t, path)
		start, got := time.Now(), map[string]string{}
		for range 3 {
			lease, snapshot, err := s.Take(t.Context())
			f.Must(err)
			got[snapshot.Conversation.Name] = fmt.Sprintf("%s %s after %v", snapshot.State, snapshot.Inbox, time.Since(start))
			f.Release(lease, store.Change{Consumed: len(snapshot.Inbox)})
		}
		f.Equal("work", got, map[string]string{
			"leased":   "map[step:1] [] after 0s",
			"has mail": "map[] [a] after 0s",
			"waiting":  "map[] [ring] after 24h0m0s",
		})
		f.Accept(store.Mail{Keys: []string{"key"}}, store.Duplicate)
		f.NothingOffered()
	})
}

func workUntilKilled(t *testing.T, path string) {
	f, _ := open(t, path)
	f.Turn(store.Conversation{Name: "finished"}, store.Change{State: storetest.State("step", "9")})
	f.Turn(store.Conversation{Name: "waiting"}, storetest.Timers("ring", alarmTime))
	f.Commit(f.Hold(store.Conversation{Name: "leased"}), store.Change{Consumed: 1, State: storetest.State("step", "1")})
	f.Accept(store.Mail{To: store.Conversation{Name: "has mail"}, Keys: []string{"key"}, Body: []byte("a")}, store.Accepted)
	fmt.Println("ready")
	_, err := io.ReadAll(os.Stdin)
	f.Must(err)
}

func runAndKillVictim(t *testing.T, path string) {
	f := &storetest.Fixture{TB: t}
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"="+path)
	_, err := victim.StdinPipe()
	f.Must(err)
	output, err := victim.StdoutPipe()
	f.Must(err)
	f.Must(victim.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	f.Must(victim.Process.Kill())
	f.Equal("the victim was killed", victim.Wait() != nil, true)
	f.Equal("the victim's output", line, "ready\n")
}
