package mcp

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestResultBecomesText(t *testing.T) {
	for wire, want := range map[string]string{
		`{"content":[]}`: "",
		`{"content":[{"type":"text","text":"a"},{"type":"text","text":"b"}],"structuredContent":{"n":1}}`: "a\nb",
		`{"content":[],"structuredContent":{"n":1}}`:                                                      `{"n":1}`,
		`{"content":[{"type":"resource","resource":{"uri":"a:b","text":"inside"}}]}`:                      "inside",
		`{"content":[{"type":"resource","resource":{"uri":"a:b","blob":"AA=="}}]}`:                        "[Something that is not text is left out here.]",
		`{"content":[{"type":"resource_link","name":"Order","uri":"https://example.com/7"}]}`:             "[Order](https://example.com/7)",
		`{"content":[{"type":"image","mimeType":"image/png","data":"AA=="}]}`:                             "[An image is left out here.]",
	} {
		var result sdk.CallToolResult
		if err := json.Unmarshal([]byte(wire), &result); err != nil {
			t.Fatal(err)
		}
		if got := resultText(&result); got != want {
			t.Errorf("%s: got %q, want %q", wire, got, want)
		}
	}
}
