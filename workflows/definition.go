// Package workflows is the catalog: it finds a home's workflows, loads each in
// its format, and keeps up with their files.
package workflows

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/engine/steps"
)

// Definition is a workflow together with the text that it was loaded from.
type Definition struct {
	*engine.Workflow
	Text string
	// Agents are the files of the agents that it uses.
	Agents Agents
	// Version is a hash of the name and of all those texts.
	Version string
}

// Summary is the first line of the description.
func (d *Definition) Summary() string {
	summary, _, _ := strings.Cut(strings.TrimSpace(d.Description), "\n")
	return summary
}

// Load reads a definition from a file's content. The file's name, less its
// extension, is the workflow's name. The definition is nil if any problem is an
// error. With a nil home, any model and role is accepted.
func Load(path string, content []byte, home *engine.Home, agents Agents) (*Definition, source.Problems) {
	file := source.Parse(path, content)
	root, ok := file.Root()
	if !ok {
		return nil, file.Problems()
	}
	if root.IsMap() {
		if nodes := root.OpenFields().Get("nodes"); nodes.Written() {
			nodes.Key().Errorf(`the nodes format is not supported in this version of Bobbin; write "steps" and "edges"`)
			return nil, file.Problems()
		}
	}
	name := nameOf(path)
	used := &agentUse{available: agents, parsed: map[string]*source.File{}}
	workflow := steps.Load(name, root, home, used)
	problems := slices.Clone(file.Problems())
	definition := &Definition{Workflow: workflow, Text: file.Text(), Agents: Agents{}}
	hash := sha256.New()
	fmt.Fprint(hash, name, "\x00", file.Text())
	for _, agent := range slices.Sorted(maps.Keys(used.parsed)) {
		agentFile := used.parsed[agent]
		problems = append(problems, agentFile.Problems()...)
		definition.Agents[agent] = AgentFile{Path: "agents/" + agent + ".yaml", Text: agentFile.Text()}
		fmt.Fprint(hash, "\x00", agent, "\x00", agentFile.Text())
	}
	if problems.HasErrors() {
		return nil, problems
	}
	definition.Version = hex.EncodeToString(hash.Sum(nil)[:16])
	return definition, problems
}

// LoadFile is Load for a file on disk.
func LoadFile(path string, home *engine.Home, agents Agents) (*Definition, source.Problems) {
	content, problems := ReadFile(path)
	if problems != nil {
		return nil, problems
	}
	return Load(path, content, home, agents)
}

// ReadFile reads as much of a YAML file as source.Parse needs to accept or refuse it.
func ReadFile(path string) ([]byte, source.Problems) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, source.MaxSize+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return content, nil
}

func unreadable(path string, err error) source.Problems {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return source.Problems{source.Unreadable(path, "cannot be read: "+err.Error())}
}

// IsWorkflowFile reports whether a file's name is that of a workflow, and not of
// a conversation test or an editor's hidden copy.
func IsWorkflowFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	name := strings.ToLower(nameOf(path))
	return (extension == ".yaml" || extension == ".yml") &&
		name != "" && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".test")
}

func nameOf(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
