package main

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/client"
)

// needs PROGRAM... skips a script on a machine that lacks one, and fails it in CI.
func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			ts.Fatalf("%v", err)
		} else if err != nil {
			ts.Value(testKey{}).(testscript.T).Skip(program + " is not installed")
		}
	}
}

// testKey finds a script's own test among its values.
type testKey struct{}

// ran sets RUN to the id in the JSON on standard output.
func ran(ts *testscript.TestScript, _ bool, _ []string) {
	var run struct{ ID string }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &run))
	ts.Setenv("RUN", run.ID)
}

// launch WORKFLOW starts a run on the announced server, waits until it rests, and sets RUN.
func launch(ts *testscript.TestScript, _ bool, args []string) {
	var s client.Server
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(".bobbin/server.json")), &s))
	request, err := http.NewRequest(http.MethodPost, s.URL+"/api/workflows/"+args[0]+"/runs?wait=30", nil)
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		ts.Fatalf("the server answered %s", response.Status)
	}
	var run struct{ ID string }
	ts.Check(json.NewDecoder(response.Body).Decode(&run))
	ts.Setenv("RUN", run.ID)
}
