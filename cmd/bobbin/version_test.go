package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheReleaseComesBeforeTheBuildInfo(t *testing.T) {
	clone := []debug.BuildSetting{{Key: "vcs.revision", Value: "abc123"}, {Key: "vcs.modified", Value: "true"}}
	for _, test := range []struct {
		release, module string
		settings        []debug.BuildSetting
		want            string
	}{
		{"v1.2.3", "v1.0.0", clone[:1], "bobbin v1.2.3\ncommit:        abc123\n"},
		{"", "v1.0.0", nil, "bobbin v1.0.0\ncommit:        unknown\n"},
		{"", "(devel)", clone, "bobbin devel\ncommit:        abc123, with changes\n"},
		{"", "", nil, "bobbin devel\n"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: test.module}, Settings: test.settings}
		if got := describeBuild(test.release, info).String(); !strings.HasPrefix(got, test.want) {
			t.Errorf("got %q, want it to start with %q", got, test.want)
		}
	}
}
