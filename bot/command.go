package bot

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/internal/typed"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/workflows"
)

// Command answers /bobbin. Only run and stop change anything, and they do it
// through a conversation's inbox like any message.
func (b *Bot) Command(ctx context.Context, command chat.Command) (response chat.Response) {
	defer b.survive(&response)
	ctx, cancel := context.WithTimeout(ctx, intakeTime)
	defer cancel()
	from := command.Origin
	person, err := b.people.Identify(ctx, from.Place.Platform, from.User, people.Recent)
	if err != nil {
		b.log.Warn("looking up a person", "user", from.User, "error", err)
		return chat.Response{Private: compose.CannotCheck}
	}
	verb, _ := typed.FirstWord(command.Text)
	name, text, _ := typed.Run(command.Text)
	switch {
	case !b.people.Welcome(person):
		return chat.Response{Private: compose.NotWelcome}
	case name != "":
		command.Text = text
		return chat.Response{Private: b.runCommand(ctx, command, person, name)}
	case typed.Is(verb, "list", "run"):
		surface := b.surface(from.Place)
		pages := surface.Pages(compose.Listing(b.runnable(ctx, person, from.Place.Channel)))
		return chat.Response{Page: pages[:min(len(pages), surface.PageItems)]}
	case typed.Is(verb, "approvals"):
		return b.browse(ctx, from, compose.Control{Verb: compose.ListAll})
	case typed.Is(verb, "console") && b.config.SignIn != nil:
		return b.consoleCommand(ctx, person)
	case typed.Is(verb, "stop"):
		return b.stopCommand(ctx, command)
	default:
		return chat.Response{Private: compose.SlashHelp}
	}
}

// Complete suggests workflows, those that begin with the typed text first.
func (b *Bot) Complete(ctx context.Context, from chat.Origin, typed string) []string {
	defer b.survive(new(chat.Response))
	ctx, cancel := context.WithTimeout(ctx, intakeTime)
	defer cancel()
	person, err := b.people.Identify(ctx, from.Place.Platform, from.User, people.Recent)
	if err != nil {
		return nil
	}
	var beginning, inside []string
	for _, name := range workflows.Names(b.runnable(ctx, person, from.Place.Channel)) {
		if at := strings.Index(strings.ToLower(name), strings.ToLower(strings.TrimSpace(typed))); at == 0 {
			beginning = append(beginning, name)
		} else if at > 0 {
			inside = append(inside, name)
		}
	}
	return append(beginning, inside...)
}

// runCommand stores the start of a run, and returns what to tell the person.
func (b *Bot) runCommand(ctx context.Context, command chat.Command, person people.Person, name string) string {
	from := command.Origin
	definition, refusal, _ := b.admit(ctx, person, name, from.Place.Channel)
	if definition == nil {
		return refusal
	}
	start := message{ID: command.Key, Workflow: definition.Name, Event: chat.Event{
		Place: from.Place, User: from.User, Sent: time.Now(), Text: command.Text, Mentions: command.Mentions,
		Mentioned: true, Direct: command.Direct,
	}}
	if allowed, err := b.countTurn(ctx, &start); err != nil {
		b.log.Error("counting a turn", "error", err)
		return compose.TryAgain
	} else if !allowed {
		return compose.TooManyTurns
	}
	body := mail{Message: &start}
	if private := definition.Private && !command.Direct; private || command.TopLevel {
		body = mail{Launch: &launch{Start: start, From: from, By: person.User, Private: private}}
	}
	if _, err := b.accept(ctx, conversationAt(from.Place), body, command.Key); err != nil {
		b.log.Error("storing a command", "error", err)
		return compose.TryAgain
	}
	return compose.Starting(definition.Name)
}

func (b *Bot) consoleCommand(ctx context.Context, person people.Person) chat.Response {
	link, err := b.config.SignIn(ctx, person.User)
	if err != nil {
		b.log.Error("making a link to the console", "error", err)
		return chat.Response{Private: compose.TryAgain}
	}
	return chat.Response{Page: []chat.Message{compose.SignIn(link)}}
}

// stopCommand presses Stop on one of the person's runs in the thread or, from outside
// any thread, in the channel.
func (b *Bot) stopCommand(ctx context.Context, command chat.Command) chat.Response {
	from := command.Origin
	runs, err := b.openRuns(ctx, from.Place, from.User)
	if err != nil {
		b.log.Error("looking for a run to stop", "error", err)
		return chat.Response{Private: compose.TryAgain}
	}
	runs = slices.DeleteFunc(runs, func(run listedRun) bool { return !command.TopLevel && PlaceOf(run.ID).Thread != from.Place.Thread })
	if len(runs) == 0 {
		return chat.Response{Private: compose.NothingToStop}
	}
	stop := compose.Control{Verb: compose.Stop, Run: firstToStop(runs).ID}
	if response := b.Click(ctx, chat.Click{Key: command.Key, Origin: from, Action: stop.Action()}); response.Private != "" {
		return response
	}
	return chat.Response{Private: compose.Stopping}
}
