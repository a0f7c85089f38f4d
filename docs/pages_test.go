// Package docs_test holds the manual to the product.
package docs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// pages returns the text of the README and of every page, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, filepath.Join("..", "README.md")) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	return texts
}
