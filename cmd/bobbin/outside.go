package main

import (
	"github.com/bobbin/bobbin/bot/work"
)

// addOutside gives steps the web, mail and the sandbox.
func (*home) addOutside(*work.Services) {}
