package source

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// parse returns the file's one document, or reports why there is none.
func (f *File) parse() *yaml.Node {
	documents, err := parseDocuments(f.text)
	switch {
	case err != nil:
		f.reportSyntax(err)
		return nil
	case len(documents) > 1:
		f.report(Error, documents[1].Line, documents[1].Column, `a second YAML document starts here; a file holds only one, so remove the "---"`)
		return nil
	case len(documents) == 0:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: 1, Column: 1}
	default:
		return documents[0]
	}
}

// parseDocuments returns the first two documents that hold anything.
func parseDocuments(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isNull(root) {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

func (f *File) reportSyntax(err error) {
	number := f.failingLine(err)
	line := string(f.line(number))
	content := strings.TrimLeft(line, " ")
	message := "invalid YAML: " + yamlError.ReplaceAllString(err.Error(), "")
	switch {
	case strings.HasPrefix(content, "\t"):
		message += "; indent with spaces, not tabs"
	case strings.Contains(line, ": {{") || strings.Contains(line, ": {%"):
		message += "; " + quoteAdvice
	case strings.Contains(message, "mapping values are not allowed"):
		message += `; check the indentation, and put text that holds ": " in quotes`
	}
	f.report(Error, number, len(line)-len(content)+1, message)
}

const quoteAdvice = `a template that starts with "{" needs quotes around it`

// failingLine finds the line at which parsing goes wrong. The parser names only
// the line where the enclosing block began, so this looks for the shortest
// beginning of the file that fails in the same way.
func (f *File) failingLine(err error) int {
	const maxSearched = 256 << 10
	named := 1
	if match := yamlError.FindStringSubmatch(err.Error()); len(match) > 1 && match[1] != "" {
		named, _ = strconv.Atoi(match[1])
	}
	lines := slices.Collect(strings.Lines(f.text))
	if len(f.text) > maxSearched {
		return min(named, len(lines))
	}
	return 1 + sort.Search(len(lines)-1, func(i int) bool {
		_, same := parseDocuments(strings.Join(lines[:i+1], ""))
		return same != nil && same.Error() == err.Error()
	})
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
