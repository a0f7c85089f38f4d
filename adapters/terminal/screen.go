package terminal

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bobbin/bobbin/bot/chat"
)

// screen prints messages one below the other. It never moves the cursor back, so
// that its output reads the same in a file.
type screen struct {
	out    io.Writer
	styled bool
	// open is the streaming message whose text ends at the cursor, if any.
	open *shown
}

// post prints a new message. The recipient is empty outside a direct chat.
func (s *screen) post(m *shown, recipient string) {
	message := m.message
	if message.Text == "" && len(message.Quotes) == 0 {
		if s.styled {
			s.note(strings.Join(message.Notes, " "))
		}
		return
	}
	s.breakLine()
	if recipient != "" {
		s.line(bold, "Direct message to "+recipient)
	}
	s.line(bold, message.Label)
	if message.Partial {
		s.write(message.Text)
		s.open = m
		return
	}
	s.line(plain, message.Text)
	s.finish(message)
}

// finish prints all that follows a message's text.
func (s *screen) finish(message chat.Message) {
	for _, quote := range message.Quotes {
		s.line(faint, quote.Title)
		s.line(plain, quote.Text)
	}
	for _, note := range message.Notes {
		s.line(faint, note)
	}
	s.controls(message)
	s.write("\n")
}

// edit prints what has been added to a stream, and how a request ended. Other
// changes only take away controls, which a screen that scrolls has no need of.
func (s *screen) edit(m *shown, before chat.Message) {
	message := m.message
	added, continues := strings.CutPrefix(message.Text, before.Text)
	switch {
	case before.Partial && continues && s.open == m:
		if s.write(added); !message.Partial {
			s.open = nil
			s.write("\n")
			s.finish(message)
		}
	case before.Partial:
		s.post(m, "")
	case isRequest(before) && len(message.Notes) > 0:
		s.note(message.Notes[len(message.Notes)-1])
	}
}

func (s *screen) controls(message chat.Message) {
	var labels []string
	for _, button := range message.Buttons {
		labels = append(labels, button.Label)
	}
	if message.Menu != nil {
		labels = message.Menu.Options
	}
	switch {
	case isRequest(message) && len(labels) > 2:
		s.line(faint, "Type approve, edit NEW TEXT, or reject and a reason.")
	case isRequest(message):
		s.line(faint, "Type approve, or reject and a reason.")
	case len(labels) == 0 || message.Menu == nil && message.Buttons[0].Style == chat.Primary:
	case !slices.ContainsFunc(labels, isNoNumber):
		s.line(plain, "  "+strings.Join(labels, "  "))
	case len(message.Quotes) == 0:
		for i, label := range labels {
			s.line(plain, fmt.Sprintf("  %d. %s", i+1, label))
		}
	}
	if message.Menu != nil && message.Menu.Multi {
		s.line(faint, "Choose one or more, with commas between.")
	}
}

func isNoNumber(label string) bool {
	_, err := strconv.Atoi(label)
	return err != nil
}

func (s *screen) note(text string) {
	s.breakLine()
	s.line(faint, text)
	s.write("\n")
}

func (s *screen) breakLine() {
	if s.open != nil {
		s.open = nil
		s.write("\n\n")
	}
}

type style string

const (
	plain style = ""
	bold  style = "\x1b[1m"
	faint style = "\x1b[2m"
	reset style = "\x1b[0m"
)

func (s *screen) line(in style, text string) {
	if text == "" {
		return
	}
	text = printable(strings.TrimRight(text, "\n"))
	if s.styled && in != plain {
		text = string(in) + text + string(reset)
	}
	fmt.Fprintln(s.out, text)
}

func (s *screen) write(text string) { fmt.Fprint(s.out, printable(text)) }

// printable drops the characters with which text could steer the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
