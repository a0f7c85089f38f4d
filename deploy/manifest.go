// Package deploy holds the files that describe a deployment.
package deploy

import _ "embed" // for the manifest

// SlackManifest is the Slack app in Socket Mode, as YAML.
//
//go:embed slack-manifest.yaml
var SlackManifest string
