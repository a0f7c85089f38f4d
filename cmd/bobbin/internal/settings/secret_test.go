package settings_test

import (
	"strings"
	"testing"
)

func TestKeyThatWasPastedIntoTheSettingsIsNotPrinted(t *testing.T) {
	for _, content := range []string{
		"models:\n  utility:\n    model: small\n    api_key_env: sk-secret\n",
		"models:\n  utility: {model: small, api_key_env: sk-secret}\n",
		"models:\n  utility:\n    model: small\n    api_key: sk-secret\n",
		"integrations: {a: {url: 'http://x', token_env: sk-secret}}",
		"integrations: {a: {command: [x], env: [SHOP_KEY=sk-secret]}}",
		"integrations: {a: {command: [x], env: {SHOP_KEY: sk-secret}}}",
	} {
		if problems := load(content).Problems(); !problems.HasErrors() || strings.Contains(problems.String(), "sk-secret") {
			t.Errorf("want an error without the key, got:\n%v", problems)
		}
	}
}

func TestNameOfAKeysVariableIsPrinted(t *testing.T) {
	problems := load("models: {utility: {modell: small, api_key_env: OPENAI_API_KEY}}").Problems()
	if !strings.Contains(problems.String(), "OPENAI_API_KEY") {
		t.Errorf("want the whole source line, got:\n%v", problems)
	}
}
