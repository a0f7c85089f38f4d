package bot_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/workflows"
)

// world is a bot on a real store, with two platforms, a scripted model and a
// controlled clock. Every action returns once the bot has done all that it can.
type world struct {
	t      *testing.T
	config bot.Config
	folder string
	store  store.Store
	// chat is where things happen unless a test says otherwise.
	chat, other *memoryPlatform
	model       *scriptedModel
	outside     *outside

	bot     *bot.Bot
	replica *mortalStore
	stop    func()
	counter int
	// scheduling has replicas keep the schedules.
	scheduling bool

	mu   sync.Mutex
	runs []*engine.Run
}

// The people of the first platform. Ana and Bob are admins.
const (
	sam, kim, ana, bob chat.UserID = "sam", "kim", "ana", "bob"
	guest, outsider    chat.UserID = "guest", "outsider"
)

// inWorld runs a test with the given workflow as the default one, named main.
func inWorld(t *testing.T, workflow string, test func(t *testing.T, w *world), options ...func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		scratch, err := bolt.OpenScratch()
		if err != nil {
			t.Fatal(err)
		}
		defer scratch.Close()
		w := &world{t: t, folder: t.TempDir(), store: scratch, chat: newMemoryPlatform("chat"), other: newMemoryPlatform("other"), model: &scriptedModel{}, outside: &outside{}}
		for _, user := range []chat.UserID{sam, kim, ana, bob} {
			w.chat.profiles[user] = chat.Profile{Name: strings.ToUpper(string(user[:1])) + string(user[1:]), Email: string(user) + "@example.com", Standing: chat.Member}
		}
		w.chat.profiles[guest] = chat.Profile{Name: "Guest", Email: "guest@example.com", Standing: chat.Guest}
		w.chat.profiles[outsider] = chat.Profile{Name: "Outsider", Email: "ana@example.com", Standing: chat.Outsider}
		w.config = bot.Config{
			Catalog:   workflows.Open(workflows.Options{Folder: w.folder, AgentFolder: filepath.Join(w.folder, "agents")}),
			Platforms: []chat.Platform{w.chat, w.other},
			Services:  work.Services{Models: map[string]work.Model{engine.DefaultModel: w.model}, Web: w.outside, Mailer: w.outside, Host: w.outside},
			People: people.Settings{
				Entries: []people.Entry{{Email: "ana@example.com", Roles: []string{"admin"}}, {Email: "bob@example.com", Roles: []string{"admin"}}},
				Groups:  map[string][]people.Group{"oncall": {{Platform: "chat", ID: "G1"}}},
			},
			DefaultWorkflow: "main", Observer: w, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
		}
		w.save("main", workflow)
		for _, option := range options {
			option(w)
		}
		w.start()
		defer func() { w.stop() }()
		test(t, w)
	})
}

func (w *world) save(name, workflow string) {
	w.t.Helper()
	path := filepath.Join(w.folder, name+".yaml")
	// A new file is seen as changed however coarse the file system's clock is.
	if err := errors.Join(os.WriteFile(path+".new", []byte(workflow), 0o600), os.Rename(path+".new", path)); err != nil {
		w.t.Fatal(err)
	}
	if w.config.Catalog.Reload(); len(w.config.Catalog.Problems()) > 0 {
		w.t.Fatal(w.config.Catalog.Problems())
	}
}

func (w *world) start() {
	w.bot, w.replica, w.stop = w.newReplica()
	synctest.Wait()
}

// newReplica runs a bot until it is stopped.
func (w *world) newReplica() (_ *bot.Bot, _ *mortalStore, stop func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	config, replica := w.config, &mortalStore{Store: w.store}
	config.Store = replica
	b := bot.New(config)
	var running sync.WaitGroup
	running.Go(func() {
		if err := b.Run(ctx); err != nil {
			w.t.Error(err)
		}
	})
	if w.scheduling {
		running.Go(func() { b.KeepSchedules(ctx) })
	}
	return b, replica, func() { cancel(); running.Wait() }
}

// crash ends the replica with nothing more stored, and has another take over.
func (w *world) crash() {
	w.replica.dead.Store(true)
	w.stop()
	w.start()
	w.pass(store.LeaseTerm + time.Second)
}

func (w *world) pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func (w *world) Advanced(run *engine.Run, _ []engine.Effect) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.runs = append(slices.DeleteFunc(w.runs, func(other *engine.Run) bool { return other.ID == run.ID }), run)
}

func (*world) Rested(chat.Place) {}

// run is the run that advanced last.
func (w *world) run() *engine.Run {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.runs[len(w.runs)-1]
}

func (w *world) key() string {
	w.counter++
	return fmt.Sprint(w.counter)
}

// thread is a place, and what the bot has posted there.
type thread struct {
	*world
	place  chat.Place
	direct bool
}

func (w *world) newThread(platform, channel string) thread {
	return thread{world: w, place: chat.Place{Platform: platform, Channel: channel, Thread: "t" + w.key()}, direct: channel[0] == 'D'}
}

// mention starts a thread in the channel C1.
func (w *world) mention(user chat.UserID, text string) thread {
	th := w.newThread("chat", "C1")
	th.say(user, text, mentioned, topLevel)
	return th
}

// message has Sam write at the top level of a direct chat.
func (w *world) message(text string) thread {
	th := w.newThread("chat", "Dsam")
	th.say(sam, text, topLevel)
	return th
}

// inbox is the top level of a direct chat.
func (w *world) inbox(user chat.UserID) thread {
	return thread{world: w, place: chat.Place{Platform: "chat", Channel: "D" + string(user)}, direct: true}
}

func mentioned(e *chat.Event) { e.Mentioned = true }
func topLevel(e *chat.Event)  { e.TopLevel = true }

func toKim(e *chat.Event) { e.Aside, e.Mentions = true, []chat.UserID{kim} }

func (th thread) say(user chat.UserID, text string, manners ...func(*chat.Event)) {
	th.t.Helper()
	event := chat.Event{Place: th.place, Keys: []string{th.key()}, User: user, Sent: time.Now(), Text: text, Direct: th.direct}
	for _, manner := range manners {
		manner(&event)
	}
	if err := th.bot.Hear(th.t.Context(), event); err != nil {
		th.t.Fatal(err)
	}
	th.pass(time.Millisecond)
}

// startWith has Sam start the workflow main with an input.body.
func (th thread) startWith(body *engine.Object) {
	th.t.Helper()
	if err := th.bot.Start(th.t.Context(), chat.Event{Place: th.place, Keys: []string{th.key()}, User: sam}, "main", body, engine.Options{}); err != nil {
		th.t.Fatal(err)
	}
	th.pass(time.Millisecond)
}

func (w *world) platform(name string) *memoryPlatform {
	if name == "other" {
		return w.other
	}
	return w.chat
}

// posts returns copies of the messages that are there now.
func (th thread) posts() []*posted {
	var posts []*posted
	p := th.platform(th.place.Platform)
	p.change(func() {
		for _, post := range p.posts {
			if post.place == th.place && !post.removed {
				posts = append(posts, new(*post))
			}
		}
	})
	return posts
}

func (th thread) last() *posted {
	th.t.Helper()
	posts := th.posts()
	if len(posts) == 0 {
		th.t.Fatalf("nothing was posted in %v", th.place)
	}
	return posts[len(posts)-1]
}

// expect checks that there is one message for each part, and that each holds its part.
func (th thread) expect(parts ...string) {
	th.t.Helper()
	var texts []string
	for _, post := range th.posts() {
		texts = append(texts, post.text())
	}
	expectParts(th.t, texts, parts...)
}

func expectParts(t *testing.T, texts []string, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(texts, parts, strings.Contains) {
		t.Fatalf("got %d: %q\nwant %d that hold: %q", len(texts), texts, len(parts), parts)
	}
}

// whispered checks the private notes that a user has had since the last check.
func (w *world) whispered(user chat.UserID, parts ...string) {
	w.t.Helper()
	var texts []string
	w.chat.change(func() { texts, w.chat.whispers[user] = w.chat.whispers[user], nil })
	expectParts(w.t, texts, parts...)
}

func labels(m chat.Message) []string {
	var labels []string
	for _, button := range m.Buttons {
		labels = append(labels, button.Label)
	}
	return labels
}

func (p *posted) origin(user chat.UserID) chat.Origin {
	return chat.Origin{User: user, Place: p.place, Message: p.id, Token: "token"}
}

func (w *world) action(m chat.Message, label string) chat.Action {
	w.t.Helper()
	i := slices.Index(labels(m), label)
	if i < 0 {
		w.t.Fatalf("no button %q among %q on %q", label, labels(m), visible(m))
	}
	return m.Buttons[i].Action
}

// press clicks a button as it was when the copy of the message was made.
func (w *world) press(user chat.UserID, on *posted, label string) chat.Response {
	w.t.Helper()
	return w.click(chat.Click{Origin: on.origin(user), Action: w.action(on.message(), label)})
}

// submit opens the form behind a button, and sends it with the given fields.
func (w *world) submit(user chat.UserID, on *posted, label string, fields ...string) {
	w.t.Helper()
	response := w.press(user, on, label)
	if response.Form == nil {
		w.t.Fatalf("%s opened no form: %+v", label, response)
	}
	w.click(chat.Click{Origin: on.origin(user), Action: response.Form.Action, Fields: fields})
}

func (w *world) click(click chat.Click) chat.Response {
	click.Key = w.key()
	defer w.pass(time.Millisecond)
	return w.bot.Click(w.t.Context(), click)
}

func (w *world) command(user chat.UserID, text string) chat.Response {
	defer w.pass(time.Millisecond)
	return w.bot.Command(w.t.Context(), chat.Command{
		Key: w.key(), Text: text, TopLevel: true, Origin: chat.Origin{User: user, Place: chat.Place{Platform: "chat", Channel: "C1"}, Token: "token"},
	})
}

func (w *world) calls(name string) (times []time.Time) {
	w.chat.change(func() { times = w.chat.calls[name] })
	return times
}

// mortalStore is one replica's view of the store. Once dead, it stores nothing.
type mortalStore struct {
	store.Store
	dead atomic.Bool
	// written counts the bytes that its commits have stored.
	written atomic.Int64
}

var errDead = errors.New("the replica is dead")

func (s *mortalStore) Accept(ctx context.Context, mail store.Mail) (store.Acceptance, error) {
	if s.dead.Load() {
		return 0, errDead
	}
	return s.Store.Accept(ctx, mail)
}

func (s *mortalStore) Take(ctx context.Context) (store.Lease, store.Snapshot, error) {
	lease, snapshot, err := s.Store.Take(ctx)
	return mortalLease{lease, s}, snapshot, err
}

type mortalLease struct {
	store.Lease
	of *mortalStore
}

func (l mortalLease) Commit(ctx context.Context, change store.Change) (store.Receipt, error) {
	if l.of.dead.Load() {
		return store.Receipt{}, errDead
	}
	for _, value := range change.State {
		l.of.written.Add(int64(len(value)))
	}
	for _, record := range change.Records {
		l.of.written.Add(int64(len(record.Value)))
	}
	return l.Lease.Commit(ctx, change)
}

func (l mortalLease) Renew(ctx context.Context) error {
	if l.of.dead.Load() {
		return errDead
	}
	return l.Lease.Renew(ctx)
}

func (l mortalLease) HandOver(ctx context.Context) error {
	if l.of.dead.Load() {
		return errDead
	}
	return l.Lease.HandOver(ctx)
}

// scriptedModel leaves each call waiting until the test writes or ends it.
type scriptedModel struct {
	mu    sync.Mutex
	calls []*modelCall
}

type modelCall struct {
	engine.ModelCall
	ctx    context.Context
	pieces chan string
	ended  chan error
	calls  []engine.ToolCall
}

func (m *scriptedModel) Complete(ctx context.Context, call engine.ModelCall, onText func(string)) (engine.Completion, error) {
	c := &modelCall{ModelCall: call, ctx: ctx, pieces: make(chan string), ended: make(chan error)}
	m.mu.Lock()
	m.calls = append(m.calls, c)
	m.mu.Unlock()
	completion := engine.Completion{Usage: engine.Usage{InputTokens: 7, OutputTokens: 3}}
	for {
		select {
		case piece := <-c.pieces:
			if completion.Text += piece; call.Stream {
				onText(piece)
			}
		case err := <-c.ended:
			completion.Calls = c.calls
			return completion, err
		case <-ctx.Done():
			return engine.Completion{}, ctx.Err()
		}
	}
}

// modelCall returns the latest call, and checks that it is the nth.
func (w *world) modelCall(n int) *modelCall {
	w.t.Helper()
	w.model.mu.Lock()
	defer w.model.mu.Unlock()
	if len(w.model.calls) != n {
		w.t.Fatalf("the model has had %d calls, want %d", len(w.model.calls), n)
	}
	return w.model.calls[n-1]
}

func (c *modelCall) write(piece string) {
	c.pieces <- piece
	synctest.Wait()
}

func (c *modelCall) finish(rest string) {
	c.write(rest)
	c.fail(nil)
}

func (c *modelCall) fail(err error) {
	c.ended <- err
	synctest.Wait()
}

func (c *modelCall) prompt() string { return c.Messages[len(c.Messages)-1].Text }

// chain is a workflow of steps that follow each other, named a, b, c and so on.
func chain(steps ...string) string {
	var text, edges strings.Builder
	previous := "start"
	for i, step := range steps {
		name := string(rune('a' + i))
		fmt.Fprintf(&text, "  %s: %s\n", name, step)
		fmt.Fprintf(&edges, "  - {from: %s, to: %s}\n", previous, name)
		previous = name
	}
	return "steps:\n" + text.String() + "edges:\n" + edges.String()
}

var (
	echo     = chain(`{kind: reply, text: "echo {{ input.message }}"}`)
	streamed = chain(`{kind: llm, title: Answer, reply: true, history: 4, prompt: "{{ input.message }}"}`)
	choice   = chain(`{kind: ask, ask: choice, question: "Which?", options: [Red, Green]}`, `{kind: reply, text: "chose {{ a.answer }}"}`)
)

// gate is a workflow of one approval with the given further fields.
func gate(fields string) string {
	return `
steps:
  gate: {kind: approval, message: "May I {{ input.message }}?", ` + fields + `}
  done: {kind: reply, text: "outcome {{ gate | tojson }}"}
edges:
  - {from: start, to: gate}
  - {from: gate, to: done, branch: approved}
  - {from: gate, to: done, branch: rejected}
  - {from: gate, to: done, branch: timed_out}
`
}

var adminGate = gate(`approvers: {roles: [admin]}, edit: "Draft of {{ input.message }}"`)
