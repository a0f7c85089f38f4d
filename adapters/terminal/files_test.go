package terminal_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/adapters/terminal"
	"github.com/bobbin/bobbin/bot/chat"
)

// inFolder makes a folder of files both the working directory and the home.
func inFolder(t *testing.T, names ...string) string {
	if runtime.GOOS == "windows" {
		t.Skip("a backslash escapes nothing on Windows")
	}
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("HOME", folder)
	for _, name := range names {
		if err := os.WriteFile(name, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAttachTakesPathsAsPeopleTypeThem(t *testing.T) {
	folder := inFolder(t, "a.pdf", "ana's bill (1).pdf")
	bill := []string{"ana's bill (1).pdf"}
	for path, want := range map[string][]string{
		"a.pdf":                         {"a.pdf"},
		filepath.Join(folder, "a.pdf"):  {"a.pdf"},
		"~/a.pdf":                       {"a.pdf"},
		"ana's bill (1).pdf":            bill,
		`"~/ana's bill (1).pdf"`:        bill,
		`ana\'s\ bill\ \(1\).pdf `:      bill,
		`'ana'\''s bill (1).pdf'`:       bill,
		`'a.pdf'  "ana's bill (1).pdf"`: {"a.pdf", bill[0]},
	} {
		f, bot := newFixture(t, terminal.Options{}), &handler{}
		f.enter(bot, "/attach "+path)
		var got []string
		for _, file := range bot.files {
			content, err := f.Download(t.Context(), file, 100)
			if err != nil || string(content) != file.Name {
				t.Errorf("%s holds %q (%v)", file.Name, content, err)
			}
			got = append(got, file.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s attaches %q, want %q", path, got, want)
		}
	}
}

func TestAttachSaysWhyNothingWasSent(t *testing.T) {
	inFolder(t, "a.pdf")
	for line, want := range map[string]string{
		"/attach":             "type a file's path",
		"/attach a.pdf b.pdf": `there is no file "b.pdf"`,
		"/attach .":           `"." is not an ordinary file`,
		"/attach a.pdf/b":     `"a.pdf/b" cannot be read: not a directory`,
	} {
		var screen strings.Builder
		bot := &handler{}
		working, err := terminal.New(terminal.Options{Out: &screen}).Type(t.Context(), bot, line)
		if err != nil || working || len(bot.got) > 0 || !strings.Contains(screen.String(), want) {
			t.Errorf("%q sent %q and printed %q (%v), want only %q", line, bot.got, screen.String(), err, want)
		}
	}
}

func TestAPathAloneAnswersOnlyAFileQuestion(t *testing.T) {
	inFolder(t, "a.pdf")
	f, bot := newFixture(t, terminal.Options{}), &handler{}
	f.post(thread, chat.Message{Text: "The receipt?", Purpose: chat.FileQuestion})
	f.out.Reset()
	for _, mistyped := range []string{"b.pdf", "my bill.pdf", "~/scans/bill"} {
		if f.enter(bot, mistyped) {
			t.Errorf("%q made work", mistyped)
		}
		f.expect(`Nothing was sent: there is no file "` + mistyped + "\".\n\n")
	}
	f.enter(bot, "stop")
	f.enter(bot, "run read b.pdf")
	f.enter(bot, "'a.pdf' ")
	f.post(thread, chat.Message{Text: "Which file did you attach?"})
	f.enter(bot, "a.pdf")
	want := []string{"operator says stop", "operator says run read b.pdf", "operator says ", "operator says a.pdf"}
	if !slices.Equal(bot.got, want) || len(bot.files) != 1 {
		t.Errorf("the bot got %q and %d files, want %q and one", bot.got, len(bot.files), want)
	}
}

func TestOnlyAnAttachedFileIsRead(t *testing.T) {
	inFolder(t, "a.pdf")
	if _, err := newFixture(t, terminal.Options{}).Download(t.Context(), chat.File{Ref: "a.pdf"}, 100); !errors.Is(err, chat.ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}
