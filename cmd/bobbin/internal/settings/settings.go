// Package settings reads bobbin.yaml.
package settings

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

// FileName is the settings file's name in a home.
const FileName = "bobbin.yaml"

// Settings is the content of bobbin.yaml. It holds no secrets.
type Settings struct {
	DefaultWorkflow string
	// Routes maps a channel's id to a workflow.
	Routes   map[string]string
	Starters bool
	// TurnLimit is as in bot.Config.
	TurnLimit int
	People    people.Settings
	Models    map[string]Model
	// Guilds are the Discord servers whose members may use the bot.
	Guilds []string

	file *source.File
	// workflows are the places that name a workflow.
	workflows []source.Node
}

// Model is an entry of the model registry.
type Model struct {
	Name    string
	BaseURL string
	// KeyVariable names the environment variable that holds the API key.
	KeyVariable string
	Timeout     time.Duration
}

// unused are the keys that belong to features which this version does not have.
var unused = []string{"collections", "credentials", "http"}

// Load reads settings. They may be used only if Problems has no errors.
func Load(path string, content []byte) *Settings {
	s := &Settings{file: source.Parse(path, content), Routes: map[string]string{}, Models: map[string]Model{}}
	root, ok := s.file.Root()
	if !ok {
		return s
	}
	fields := root.Called("the settings").Fields(append([]string{
		"default_workflow", "routes", "starters", "turn_limit", "people", "roles", "allow_guests", "allow_outsiders", "models", "discord",
	}, unused...)...)

	s.DefaultWorkflow = s.workflowName(fields.Get("default_workflow"))
	s.Starters = fields.Get("starters").Bool(false)
	s.TurnLimit = fields.Get("turn_limit").Int(0, 1_000_000, 300)
	s.loadRoutes(fields.Get("routes"))
	s.People = loadPeople(fields)
	for _, entry := range fields.Get("models").Entries() {
		s.Models[entry.Name()] = loadModel(entry)
	}
	for _, guild := range fields.Get("discord").Fields("guilds").Get("guilds").Words() {
		s.Guilds = append(s.Guilds, platformID(guild, "a server's id, not its name"))
	}
	for _, key := range unused {
		if field := fields.Get(key); field.Present() {
			field.Key().Warnf("%q has no effect in this version", key)
		}
	}
	return s
}

func (s *Settings) workflowName(node source.Node) string {
	name := node.Word()
	if name != "" {
		s.workflows = append(s.workflows, node)
	}
	return name
}

func (s *Settings) loadRoutes(node source.Node) {
	for _, item := range node.List() {
		fields := item.Called("a route").Fields("channel", "workflow")
		channel := fields.Require("channel")
		id := platformID(channel, "a channel's id, such as C024BE91L, not its name")
		if _, taken := s.Routes[id]; taken && id != "" {
			channel.Errorf("the channel %s already has a route", id)
		}
		s.Routes[id] = s.workflowName(fields.Require("workflow"))
	}
}

func loadModel(node source.Node) Model {
	fields := node.Called("the model "+node.Label()).Fields("model", "base_url", "api_key_env", "timeout", "price")
	model := Model{
		Name:        fields.Require("model").Word(),
		BaseURL:     fields.Get("base_url").Word(),
		KeyVariable: fields.Get("api_key_env").Word(),
		Timeout:     fields.Get("timeout").Duration(time.Second, 10*time.Minute, 0),
	}
	if model.BaseURL != "" && !IsWebAddress(model.BaseURL) {
		fields.Get("base_url").Errorf(`"base_url" must be an address such as http://127.0.0.1:11434/v1`)
	}
	if model.KeyVariable != "" && !variableName.MatchString(model.KeyVariable) {
		fields.Get("api_key_env").Errorf(`"api_key_env" must be the name of an environment variable, never the key itself`)
	}
	price := fields.Get("price").Fields("input", "output")
	price.Get("input").Float(0, 1e6, 0)
	price.Get("output").Float(0, 1e6, 0)
	return model
}

// IsWebAddress reports whether text is an http or https URL.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// CheckWorkflows adds a problem for each workflow that is named but does not exist.
func (s *Settings) CheckWorkflows(exists func(name string) bool, known []string) {
	for _, node := range s.workflows {
		if !exists(node.Word()) {
			node.Unknown("workflow", known)
		}
	}
}

var (
	// secretSetting finds a setting under which someone may have pasted a secret.
	secretSetting = regexp.MustCompile(`(?i)((?:key|token|secret|password)\w*["']?: *)([^\s,}]+)`)
	inCapitals    = regexp.MustCompile(`_env: *["']?[A-Z_][A-Z0-9_]*["']?$`)
)

// Problems returns what is wrong with the file, with what may be secrets blotted
// out of the source lines.
func (s *Settings) Problems() source.Problems {
	problems := slices.Clone(s.file.Problems())
	for i := range problems {
		problems[i].Source = secretSetting.ReplaceAllStringFunc(problems[i].Source, func(setting string) string {
			if inCapitals.MatchString(setting) {
				return setting
			}
			parts := secretSetting.FindStringSubmatch(setting)
			return parts[1] + strings.Repeat("*", utf8.RuneCountInString(parts[2]))
		})
	}
	return problems
}

// Home lists the names that workflows may refer to.
func (s *Settings) Home() *engine.Home {
	roles := slices.AppendSeq([]string{engine.Admin, engine.Editor, engine.Viewer}, maps.Keys(s.People.Groups))
	for _, entry := range s.People.Entries {
		roles = append(roles, entry.Roles...)
	}
	models := slices.AppendSeq([]string{engine.DefaultModel}, maps.Keys(s.Models))
	slices.Sort(roles)
	slices.Sort(models)
	return &engine.Home{Roles: slices.Compact(roles), Models: slices.Compact(models)}
}
