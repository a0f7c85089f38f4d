package template_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
)

func TestConformance(t *testing.T) {
	dir := os.Getenv("BOBBIN_CONFORMANCE_DIR")
	if dir == "" {
		t.Skip("BOBBIN_CONFORMANCE_DIR is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "data", "templates.json"))
	if err != nil {
		t.Fatal(err)
	}
	var suite struct {
		Vars    *value.Object
		Cases   []struct{ Template, Text string }
		Refused []string
	}
	if err := json.Unmarshal(data, &suite); err != nil || len(suite.Cases) == 0 || len(suite.Refused) == 0 {
		t.Fatalf("read %d cases and %d refusals: %v", len(suite.Cases), len(suite.Refused), err)
	}
	scope := value.NewObject().Set("vars", suite.Vars).Get
	for _, c := range suite.Cases {
		parsed, err := template.Parse(c.Template)
		if err != nil {
			t.Errorf("%s: %v", c.Template, err)
		} else if got, err := parsed.Text(scope); err != nil || got != c.Text {
			t.Errorf("%s = %q, %v; want %q", c.Template, got, err, c.Text)
		}
	}
	for _, text := range suite.Refused {
		if _, err := template.Parse(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
