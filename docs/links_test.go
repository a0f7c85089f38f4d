package docs_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	// link finds the target of an inline link or image, of a definition, or of an HTML tag.
	link        = regexp.MustCompile(`(?m)(?:\]\(|^\[[^\]]+\]: +|\b(?:href|src|srcset)=")([^\s)"]+)`)
	absolute    = regexp.MustCompile(`^[a-z]+:`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestRelativeLinksResolve(t *testing.T) {
	checked := 0
	for page, text := range pages(t) {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if absolute.MatchString(match[1]) {
				continue
			}
			checked++
			file, anchor, _ := strings.Cut(match[1], "#")
			content, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page))))
			if errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: %s leads to no file", page, match[1])
			} else if anchor != "" && !anchors(string(content))[anchor] {
				t.Errorf("%s: %s leads to no heading", page, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("no page has a relative link")
	}
}

// anchors returns those that GitHub gives a page's headings, where one that repeats is numbered.
func anchors(text string) map[string]bool {
	found := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		for number := 1; found[anchor]; number++ {
			anchor = fmt.Sprintf("%s-%d", name, number)
		}
		found[anchor] = true
	}
	return found
}
