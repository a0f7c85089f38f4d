package settings

import "github.com/bobbin/bobbin/engine/source"

var hostKeys []string

// Host is what nodes run on: projects, the shell's environment and providers of models.
type Host struct {
	Projects map[string]Project
	// DefaultProject applies where neither a route nor the run's start names one.
	DefaultProject string
}

// Project is a named working folder.
type Project struct {
	// Path is as it was written, and may be relative to the home.
	Path string
}

func loadHost(source.Fields) Host { return Host{} }
