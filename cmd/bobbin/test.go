package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	scripted "github.com/bobbin/bobbin/adapters/rehearsal"
	"github.com/bobbin/bobbin/adapters/shell"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/workflows"
)

// tester plays conversation tests, and prints how they went.
type tester struct {
	home    *home
	out     io.Writer
	filter  string
	verbose bool

	files    []testFile
	problems source.Problems
	// untested are the workflows without a file of tests.
	untested       []string
	passed, failed int
}

type testFile struct {
	*scripted.Suite
	workflow string
	// bundled tests are played without the home's settings.
	bundled bool
}

func newTestCommand(folder *string) *cobra.Command {
	t := &tester{}
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Play the conversation tests in workflows/NAME.test.yaml",
		RunE: func(command *cobra.Command, paths []string) (err error) {
			if t.home, err = openHome(*folder); err != nil {
				return err
			}
			t.out = command.OutOrStdout()
			if err := t.gather(paths); err != nil {
				return err
			}
			return t.playAll(command.Context())
		},
	}
	command.Flags().StringVar(&t.filter, "run", "", "play only the tests with this `text` in their name or their workflow's")
	command.Flags().BoolVarP(&t.verbose, "verbose", "v", false, "print the transcript of every test")
	return command
}

func (t *tester) gather(paths []string) error {
	if len(paths) == 0 {
		t.addHome()
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return usageError("there is no file or folder %s", path)
		}
		switch _, isTest := scripted.WorkflowOf(path); {
		case info.IsDir():
			t.addFolder(path)
		case isTest:
			t.addFile(path)
		case workflows.IsWorkflowFile(path):
			t.addFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".test" + filepath.Ext(path))
		default:
			return usageError("%s is not a test, whose name would end in .test.yaml", path)
		}
	}
	if t.problems.HasErrors() {
		return invalid("no test was played, since these files have errors", t.problems)
	}
	if len(t.files) == 0 {
		return usageError("there are no tests; those of workflows/NAME.yaml go in workflows/NAME.test.yaml")
	}
	return nil
}

func (t *tester) addHome() {
	t.addFolder(filepath.Join(t.home.folder, "workflows"))
	for _, name := range t.home.projectNames() {
		t.addFolder(workflows.ProjectFolder(t.home.settings.Projects[name].Folder(t.home.folder)))
	}
	if len(t.files)+len(t.problems)+len(t.untested) > 0 {
		return
	}
	bundled := workflows.StarterTests()
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		workflow, _ := scripted.WorkflowOf(name)
		if definition, err := t.home.catalog.Get(workflow); err == nil {
			t.add("starters/"+name, bundled[name], definition, true)
		}
	}
}

func (t *tester) addFolder(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil && !os.IsNotExist(err) {
		t.problems = append(t.problems, source.Unreadable(folder, "the folder cannot be read"))
	}
	var tested []string
	for _, entry := range entries {
		if name, isTest := scripted.WorkflowOf(entry.Name()); isTest {
			tested = append(tested, strings.ToLower(name))
			t.addFile(filepath.Join(folder, entry.Name()))
		}
	}
	paths, _ := workflows.Files(folder)
	for _, path := range paths {
		if name := stem(path); !slices.Contains(tested, strings.ToLower(name)) {
			t.untested = append(t.untested, name)
		}
	}
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func (t *tester) addFile(path string) {
	content, problems := workflows.ReadFile(path)
	var definition *workflows.Definition
	if problems == nil {
		definition, problems = t.workflowFor(path)
	}
	if definition == nil {
		t.problems = append(t.problems, problems...)
		return
	}
	t.add(path, content, definition, false)
}

// workflowFor returns the workflow beside a test's file, or else the home's of that name.
func (t *tester) workflowFor(test string) (*workflows.Definition, source.Problems) {
	name, _ := scripted.WorkflowOf(test)
	paths, _ := workflows.Files(filepath.Dir(test))
	for _, path := range paths {
		if strings.EqualFold(stem(path), name) {
			return workflows.LoadFile(path, t.home.names(), t.home.catalog.LibraryFor(path))
		}
	}
	if definition, err := t.home.catalog.Get(name); err == nil {
		return definition, nil
	}
	why := source.Unknown("workflow", name, workflows.Names(t.home.catalog.List()))
	return nil, append(t.home.catalog.ProblemsOf(name), source.Unreadable(test, "a test is named after its workflow: "+why))
}

func (t *tester) add(path string, content []byte, definition *workflows.Definition, bundled bool) {
	suite, problems := scripted.Load(path, content, definition)
	if t.problems = append(t.problems, problems...); suite != nil {
		t.files = append(t.files, testFile{suite, definition.Name, bundled})
	}
}

func (t *tester) playAll(ctx context.Context) error {
	for _, file := range t.files {
		if err := t.play(ctx, file); err != nil {
			return err
		}
	}
	if t.passed+t.failed == 0 {
		return usageError("no test has %q in its name", t.filter)
	}
	if len(t.untested) > 0 && t.filter == "" {
		fmt.Fprintln(t.out, "Without tests:", strings.Join(t.untested, ", "))
	}
	fmt.Fprintf(t.out, "%d passed, %d failed\n", t.passed, t.failed)
	if t.failed > 0 {
		return exit{code: exitFailed}
	}
	return nil
}

func (t *tester) play(ctx context.Context, file testFile) error {
	passed := 0
	for _, test := range file.Tests {
		title := file.workflow + ": " + test.Name
		if !strings.Contains(strings.ToLower(title), strings.ToLower(t.filter)) {
			continue
		}
		result, err := file.Run(ctx, test, t.options(file))
		switch {
		case err != nil:
			return err
		case result.Failure != nil:
			t.failed++
			fmt.Fprintf(t.out, "FAIL  %s\n\n%s\n\n%s\n", title, result.Failure, indented(cmp.Or(result.Transcript, "(nothing happened)\n")))
			continue
		case t.verbose:
			fmt.Fprintf(t.out, "ok    %s\n\n%s\n", title, indented(result.Transcript))
		default:
			fmt.Fprintf(t.out, "ok    %s\n", title)
		}
		t.passed, passed = t.passed+1, passed+1
	}
	// A test that failed or was left out may be the one that takes a branch.
	if passed == len(file.Tests) {
		for _, missed := range file.Untaken() {
			fmt.Fprintf(t.out, "      %s: no test takes %s\n", file.workflow, missed)
		}
	}
	return nil
}

func (t *tester) options(file testFile) scripted.Options {
	options := scripted.Options{OpenStore: func() (store.Store, error) { return bolt.OpenScratch() }}
	if h := t.home; !file.bundled {
		options.Home, options.MailDomains = h.botConfig(), h.settings.MailDomains
		options.Real = func(scratch string) work.Services {
			host := shell.New(shell.Options{Home: absolute(h.folder), Data: scratch, Everywhere: shell.Allowance(h.settings.Shell)})
			return work.Services{Host: host, Sandbox: h.sandbox()}
		}
	}
	return options
}

func indented(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			lines.WriteString("      ")
		}
		lines.WriteString(line)
	}
	return lines.String()
}
