package workflows_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bobbin/bobbin/workflows"
)

const broken = "steps: ["

func saying(text string) string {
	return fmt.Sprintf("description: %[1]s\nentry: a\nsteps: {a: {kind: reply, text: %[1]s}}", text)
}

// folder is a catalog with its files.
type folder struct {
	t *testing.T
	*workflows.Catalog
	dir string
}

func openFolder(t *testing.T, options workflows.Options, files map[string]string) folder {
	f := folder{t: t, dir: filepath.Join(t.TempDir(), "workflows")}
	for name, content := range files {
		f.save(name, content)
	}
	options.Folder, options.AgentFolder, options.Root = f.dir, f.path("../agents"), f.path("..")
	f.Catalog = workflows.Open(options)
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) save(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	write(f.t, f.path(name), content)
}

// wantChanges reloads, and checks what is reported.
func (f folder) wantChanges(want ...string) {
	f.t.Helper()
	var got []string
	for _, change := range f.Reload() {
		switch name := filepath.Base(change.Path); {
		case change.Removed:
			got = append(got, name+" removed")
		case change.Problems.HasErrors():
			got = append(got, name+" refused")
		default:
			got = append(got, name+" loaded")
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("got the changes %q, want %q", got, want)
	}
}

func (f folder) wantNames(want ...string) {
	f.t.Helper()
	if got := workflows.Names(f.List()); !slices.Equal(got, want) {
		f.t.Errorf("got the workflows %q, want %q", got, want)
	}
}

// want checks a workflow's summary, and how many problems the catalog has.
func (f folder) want(name, summary string, problems int) {
	f.t.Helper()
	definition, err := f.Get(name)
	f.must(err)
	if definition.Summary() != summary || len(f.Problems()) != problems {
		f.t.Errorf("got %q, want %q and %d problems:\n%s", definition.Summary(), summary, problems, f.Problems())
	}
}

func (f folder) wantError(name string, want error) {
	f.t.Helper()
	if _, err := f.Get(name); !errors.Is(err, want) {
		f.t.Errorf("got %v, want %v", err, want)
	}
}

func TestTheLifeOfAFile(t *testing.T) {
	f := openFolder(t, workflows.Options{}, nil)
	f.wantNames(starterNames...)

	f.save("Greet.yaml", broken)
	f.wantChanges("Greet.yaml refused")
	f.wantNames()
	f.wantError("greet", workflows.ErrBroken)

	f.save("Greet.yaml", saying("one"))
	f.wantChanges("Greet.yaml loaded")
	f.want("GREET", "one", 0)
	pinned, _ := f.Get("greet")

	f.save("Greet.yaml", broken)
	f.wantChanges("Greet.yaml refused")
	f.wantChanges()
	f.want("greet", "one", 1)
	if len(f.ProblemsOf("greet")) != 1 || len(f.ProblemsOf("other")) != 0 {
		t.Errorf("got:\n%s", f.ProblemsOf("greet"))
	}

	f.save("Greet.yaml", saying("two"))
	f.wantChanges("Greet.yaml loaded")
	f.want("greet", "two", 0)
	if said := play(pinned, "", nil).said; !slices.Equal(said, []string{"a: one"}) {
		t.Errorf("the earlier version now says %q", said)
	}

	f.must(os.Remove(f.path("Greet.yaml")))
	f.wantChanges("Greet.yaml removed")
	f.wantError("greet", workflows.ErrUnknown)
	f.wantNames(starterNames...)
}

func TestAnEditOfTheSameSizeIsSeen(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yaml": saying("one")})
	saveAt := func(text string, at time.Time) {
		f.save("a.yaml", saying(text))
		f.must(os.Chtimes(f.path("a.yaml"), at, at))
	}
	for i, age := range []time.Duration{2 * time.Hour, time.Hour} {
		saveAt(fmt.Sprint("old", i), time.Now().Add(-age))
		f.wantChanges("a.yaml loaded")
	}
	synctest.Test(t, func(*testing.T) {
		for _, text := range []string{"within", "a tick"} {
			saveAt(text, time.Now())
			f.wantChanges("a.yaml loaded")
		}
		saveAt("a tick", time.Now().Add(time.Second))
		f.wantChanges()
	})
	f.want("a", "a tick", 0)
}

func TestOnlyWorkflowFilesCount(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a.test.yaml", ".#a.yaml", "a.yaml~", "notes.md", "old.yaml/a.yaml"} {
		files[name] = broken
	}
	f := openFolder(t, workflows.Options{}, files)
	f.wantNames(starterNames...)
	f.save("b.YML", saying("b"))
	f.save("a.yaml", saying("a"))
	f.wantChanges("a.yaml loaded", "b.YML loaded")
	f.wantNames("a", "b")
}

func TestOwnWorkflowsHideStartersOfTheirName(t *testing.T) {
	f := openFolder(t, workflows.Options{Starters: true}, map[string]string{"own.yaml": saying("own"), "Quiz.yaml": saying("mine")})
	f.wantNames("deploy", "digest", "expenses", "handbook", "helpdesk", "own", "Quiz", "request", "sign-off", "study")
	f.want("quiz", "mine", 0)
}

func TestTwoFilesOfOneName(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yml": saying("yml")})
	f.save("A.yaml", saying("yaml"))
	f.wantChanges("A.yaml loaded", "a.yml refused")
	f.want("a", "yaml", 1)
	if got := f.Problems()[0].Summary(); !strings.Contains(got, `a.yml:1:1: A.yaml already defines the workflow "A"`) {
		t.Errorf("got %s", got)
	}
	f.must(os.Remove(f.path("A.yaml")))
	f.wantChanges("a.yml loaded", "A.yaml removed")
	f.want("a", "yml", 0)
}

func TestEveryLoadIsCheckedAgainstTheHome(t *testing.T) {
	f := openFolder(t, workflows.Options{Home: home}, map[string]string{"a.yaml": saying("open")})
	f.save("a.yaml", saying("closed")+"\naccess: {roles: chef}")
	f.wantChanges("a.yaml refused")
	f.want("a", "open", 1)
}

func TestAFolderThatCannotBeReadKeepsItsWorkflows(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yaml": saying("one")})
	f.must(os.Rename(f.dir, f.dir+".away"))
	write(t, f.dir, "a file in the folder's place")
	f.wantChanges("workflows refused")
	f.wantChanges()
	f.want("a", "one", 1)

	f.must(os.Remove(f.dir))
	f.must(os.Rename(f.dir+".away", f.dir))
	f.wantChanges()
	f.want("a", "one", 0)
}

func TestASymlinkIsFollowedWhereverItPoints(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{"v1/a": saying("one"), "v2/a": saying("two")})
	if err := os.Symlink("v1/a", f.path("a.yaml")); err != nil {
		t.Skip("this system makes no symlinks:", err)
	}
	f.wantChanges("a.yaml loaded")
	for _, step := range [][2]string{{"v2/a", "loaded"}, {"nowhere", "refused"}, {"v1", "refused"}} {
		f.must(os.Remove(f.path("a.yaml")))
		f.must(os.Symlink(step[0], f.path("a.yaml")))
		f.wantChanges("a.yaml " + step[1])
		f.wantChanges()
	}
	f.want("a", "two", 1)
}

func TestACatalogOfOneNeverChanges(t *testing.T) {
	f := folder{t: t, Catalog: workflows.Only(mustLoad(t, saying("only")))}
	f.wantChanges()
	f.wantNames("w")
}

func TestWatchReportsAChangeAndStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := openFolder(t, workflows.Options{}, nil)
		f.save("a.yaml", saying("new"))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		changes := make(chan workflows.Change)
		go f.Watch(ctx, func(change workflows.Change) { changes <- change })
		if change := <-changes; change.Path != f.path("a.yaml") {
			t.Errorf("got %+v", change)
		}
		f.want("a", "new", 0)
	})
}

func TestTheLifeOfAnAgent(t *testing.T) {
	const agent, workflow = "../agents/hr/pay.yml", "description: desk\nagents: [hr/pay]\nentry: hr/pay"
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yaml": workflow, "b.yaml": workflow, "c.yaml": saying("c")})
	f.wantError("a", workflows.ErrBroken)
	version := func() string {
		definition, err := f.Get("a")
		f.must(err)
		if pinned, _ := workflows.Load("a.yaml", []byte(definition.Text), nil, &workflows.Library{Agents: definition.Agents}); pinned == nil || pinned.Version != definition.Version {
			t.Error("the definition cannot be loaded again from what it holds")
		}
		return definition.Version
	}

	f.save(agent, "instructions: One")
	f.wantChanges("a.yaml loaded", "b.yaml loaded")
	first := version()
	f.save(agent, "instructionz: Two")
	f.wantChanges("a.yaml refused", "b.yaml refused")
	if f.want("a", "desk", 1); version() != first || !strings.Contains(f.ProblemsOf("a").String(), "pay.yml:1:1") {
		t.Errorf("after a broken edit:\n%s", f.ProblemsOf("a"))
	}
	f.save(agent, "\ufeffinstructions: Two\r\n")
	if f.wantChanges("a.yaml loaded", "b.yaml loaded"); version() == first {
		t.Error("the version does not depend on the agent")
	}
	f.save("../agents/unused.yaml", "model: x")
	f.wantChanges()
	f.want("a", "desk", 1)
}
