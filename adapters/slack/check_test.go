package slack

import "testing"

func TestTheScopesThatAreCheckedAreTheManifests(t *testing.T) {
	var m manifest
	readManifest(t, &m)
	var names []string
	for _, scope := range scopes {
		names = append(names, scope.Name)
	}
	equal(t, names, m.OAuth.Scopes.Bot)
}
