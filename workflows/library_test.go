package workflows_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/workflows"
)

// commanding is a workflow with a node for each of some commands.
func commanding(name string, commands ...string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: %s\ndescription: %[1]s\nnodes:\n", name)
	for i, command := range commands {
		fmt.Fprintf(&text, "- {id: n%d, command: %s}\n", i, command)
	}
	return text.String()
}

func wantCommand(t *testing.T, catalog *workflows.Catalog, name, command, want string) {
	t.Helper()
	definition, err := catalog.Get(name)
	if err != nil {
		t.Fatal(err, catalog.Problems())
	}
	if got := string(definition.Files["commands/"+command+".md"]); got != want {
		t.Errorf("the command %s is %q, want %q", command, got, want)
	}
}

func TestAWorkflowFollowsTheFilesThatItUses(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yaml": commanding("a", "greet"), "b.yaml": saying("b")})
	f.want("a", "a", 1)

	f.save("../commands/greet.md", "one")
	f.wantChanges("a.yaml loaded")
	f.want("a", "a", 0)
	f.must(os.Chtimes(f.path("../commands/greet.md"), time.Time{}, time.Now().Add(-time.Hour)))
	f.save("../commands/unused.md", "unused")
	f.wantChanges()

	f.save("../commands/greet.md", "two")
	f.wantChanges("a.yaml loaded")
	f.save("../commands/greet.md", "$DIRECTIVES.none")
	f.wantChanges("a.yaml refused")
	wantCommand(t, f.Catalog, "a", "greet", "two")

	f.must(os.Remove(f.path("../commands/greet.md")))
	f.wantChanges("a.yaml loaded")
	wantCommand(t, f.Catalog, "a", "greet", "")
	f.wantChanges()
}

func TestPinnedFilesKeepTheirBytesAndTheirVersion(t *testing.T) {
	const utf16 = "\xff\xfeH\x00\xe9\x00"
	f := openFolder(t, workflows.Options{}, map[string]string{"a.yaml": commanding("a", "greet", "absent"), "../commands/greet.md": utf16})
	definition, err := f.Get("a")
	f.must(err)
	stored, err := json.Marshal(definition.Files)
	f.must(err)
	var files workflows.Pinned
	f.must(json.Unmarshal(stored, &files))
	for content, same := range map[string]bool{string(files["commands/greet.md"]): true, "other": false} {
		library := &workflows.Library{Files: workflows.Pinned{"commands/greet.md": []byte(content)}}
		if again, problems := workflows.Load("a.yaml", []byte(definition.Text), nil, library); again == nil || (again.Version == definition.Version) != same {
			t.Errorf("%q gives %v with\n%s", content, again, problems)
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{
		"../commands/huge.md": strings.Repeat("x", 4<<20+1), "../commands/large.md": strings.Repeat("x", 3<<20), "../commands/folder.md/a": "",
	})
	outside := filepath.Join(t.TempDir(), "private.md")
	write(t, outside, "private")
	for name, target := range map[string]string{"out": outside, "again": "large.md", "thrice": "../commands/large.md"} {
		if err := os.Symlink(target, f.path("../commands/"+name+".md")); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	for commands, want := range map[string]string{
		"huge": "limit of 4 MB", "large large again thrice": "thrice.md cannot be read: the workflow's files together",
		"folder": "not a regular file", "out": "escapes",
	} {
		f.save("a.yaml", commanding("a", strings.Fields(commands)...))
		f.wantChanges("a.yaml refused")
		if problems := f.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: want %q, got\n%s", commands, want, problems)
		}
	}
}

func TestAProjectHidesTheHomeWhichHidesTheStarters(t *testing.T) {
	project := t.TempDir()
	f := openFolder(t, workflows.Options{Starters: true, Projects: map[string]string{"shop": project, "bare": t.TempDir()}}, map[string]string{
		"quiz.yaml": saying("home"), "shared.yaml": commanding("shared", "greet"),
		"../commands/greet.md": "home", "../commands/part.md": "home",
	})
	shop := folder{t: t, Catalog: f.In("shop"), dir: workflows.ProjectFolder(project)}
	shop.want("quiz", "home", 0)

	shop.save("quiz.yaml", saying("shop"))
	shop.save("own.yaml", commanding("own", "greet", "part"))
	f.wantChanges("own.yaml loaded", "quiz.yaml loaded")
	shop.want("quiz", "shop", 0)
	shop.wantNames(slices.Sorted(slices.Values(append(workflows.Names(f.List()), "own")))...)
	for _, elsewhere := range []string{"", "bare", "unknown"} {
		other := folder{t: t, Catalog: f.In(elsewhere)}
		other.want("quiz", "home", 0)
		other.wantError("own", workflows.ErrUnknown)
	}

	shop.save("../commands/greet.md", "shop")
	f.wantChanges("own.yaml loaded")
	wantCommand(t, shop.Catalog, "own", "greet", "shop")
	wantCommand(t, shop.Catalog, "own", "part", "home")
	wantCommand(t, shop.Catalog, "shared", "greet", "home")

	shop.save("shared.yaml", broken)
	f.wantChanges("shared.yaml refused")
	f.want("shared", "shared", 1)
	if _, err := shop.Get("shared"); !errors.Is(err, workflows.ErrBroken) || len(shop.ProblemsOf("shared")) != 1 || len(f.ProblemsOf("shared")) != 0 {
		t.Errorf("got %v with\n%s", err, shop.ProblemsOf("shared"))
	}

	f.must(os.RemoveAll(shop.dir))
	f.wantChanges("own.yaml removed", "quiz.yaml removed", "shared.yaml removed")
	shop.want("quiz", "home", 0)
}

func TestAHugeDataFileIsToldItsOwnLimit(t *testing.T) {
	f := openFolder(t, workflows.Options{}, map[string]string{
		"../data/huge.csv": strings.Repeat("x\n", 3<<20),
		"a.yaml":           "data: {rows: data/huge.csv}\nentry: a\nsteps: {a: {kind: reply, text: Hi}}",
	})
	if problems := f.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, "limit of 1 MB") {
		t.Errorf("got\n%s", problems)
	}
}
