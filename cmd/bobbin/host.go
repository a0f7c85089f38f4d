package main

import (
	"github.com/bobbin/bobbin/bot/work"
)

// addHost gives nodes their shell, their folders and their providers.
func (*home) addHost(*work.Services) {}
