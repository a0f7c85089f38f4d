package settings

import "github.com/bobbin/bobbin/engine/source"

var outsideKeys = []string{"http", "credentials"}

// Outside is what steps may reach: the web, mail and the sandbox.
type Outside struct {
	Credentials map[string]Credential
}

// Credential is a secret that requests to some hosts may carry.
type Credential struct{}

func loadOutside(fields source.Fields) Outside {
	for _, key := range outsideKeys {
		if field := fields.Get(key); field.Present() {
			field.Key().Warnf("%q has no effect in this version", key)
		}
	}
	return Outside{}
}
