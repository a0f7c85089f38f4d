package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheDocsNameEveryCommand(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range newRootCommand().Commands() {
		if !bytes.Contains(page, []byte("`"+command.Name())) {
			t.Errorf("docs/commands.md lacks %s", command.Name())
		}
	}
}
