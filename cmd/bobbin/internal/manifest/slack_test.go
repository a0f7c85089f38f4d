package manifest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
)

func TestEveryFormOfTheManifestPassesSlacksSchema(t *testing.T) {
	folder := os.Getenv("BOBBIN_CONFORMANCE_DIR")
	if folder == "" {
		t.Skip("BOBBIN_CONFORMANCE_DIR is not set")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	published, err := os.ReadFile(filepath.Join(folder, "data", "slack", "manifest.schema.json"))
	check(err)
	// Go has no lookahead. The schema uses one only for domains, and the manifest lists none.
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(bytes.ReplaceAll(published, []byte(`(?![\\.\\-])`), nil)))
	check(err)
	compiler := jsonschema.NewCompiler()
	check(compiler.AddResource("manifest.json", document))
	schema, err := compiler.Compile("manifest.json")
	check(err)
	for _, flags := range []struct {
		name, url string
		asJSON    bool
	}{
		{name: "Bobbin"},
		{name: "true", asJSON: true},
		{name: "受付: #1", url: "https://bot.example.com"},
		{name: strings.Repeat("é", maxAppName), url: "http://127.0.0.1:8080/", asJSON: true},
	} {
		var printed bytes.Buffer
		var manifest any
		check(Slack(&printed, flags.name, flags.url, flags.asJSON))
		check(yaml.Unmarshal(printed.Bytes(), &manifest))
		check(schema.Validate(manifest))
	}
}
