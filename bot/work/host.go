package work

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/bobbin/bobbin/engine"
)

// Host is the machine that nodes run on. An error wraps an *engine.Failure if it is one to show.
type Host interface {
	// Setup finds or makes a run's folders, which are the same each time.
	Setup(ctx context.Context, run string, setup engine.Setup) (engine.Workspace, error)
	// Save writes artifacts, and makes their folder if it is missing.
	Save(workspace engine.Workspace, artifacts []engine.Artifact) error
	// Peek returns the text of an artifact.
	Peek(workspace engine.Workspace, peek engine.Peek) (string, error)
	// Run runs a program, with more NAME=value entries in its environment. Nothing that
	// the program started outlives the call.
	Run(ctx context.Context, workspace engine.Workspace, shell engine.Shell, env []string) (engine.Exit, error)
	// Tools describes all of the host's tools. The caller does not change the list.
	Tools() []engine.Tool
	// Call runs one of them, with the model's own text for its arguments. Whatever the model
	// could put right is a result, of any length, and not an error.
	Call(ctx context.Context, workspace engine.Workspace, tool string, arguments json.RawMessage, env []string) (engine.ToolResult, error)
}

func (s Services) onHost(ctx context.Context, job Job, done *engine.TaskDone) (err error) {
	task := job.Task
	switch {
	case s.Host == nil:
		return engine.Invalid("nodes cannot run here, since this bot has no host")
	case task.Setup != nil:
		workspace, err := s.Host.Setup(ctx, job.Run, *task.Setup)
		done.Workspace = &workspace
		return err
	case job.Workspace == nil:
		return engine.Invalid("the run has no working folder")
	}
	if err := s.Host.Save(*job.Workspace, job.Equipment.Artifacts); err != nil {
		return err
	}
	switch {
	case task.Save != nil:
		err = s.Host.Save(*job.Workspace, []engine.Artifact{*task.Save})
	case task.Peek != nil:
		var text string
		text, err = s.Host.Peek(*job.Workspace, *task.Peek)
		done.Output = (&engine.Object{}).Set("text", text)
	case task.Shell != nil:
		done.Exit = new(engine.Exit)
		*done.Exit, err = s.Host.Run(ctx, *job.Workspace, *task.Shell, job.Equipment.Env)
	case task.HostTool != nil:
		done.ToolResult, err = s.callHostTool(ctx, job)
	default:
		err = fmt.Errorf("the task of wait %d is not one for the host", job.Wait)
	}
	return err
}

func (s Services) callHostTool(ctx context.Context, job Job) (*engine.ToolResult, error) {
	call := job.Task.HostTool
	if !slices.Contains(job.Workspace.Tools, call.Name) {
		return notRun("it is not switched on for this project"), nil
	}
	result, err := s.Host.Call(ctx, *job.Workspace, call.Name, json.RawMessage(call.Arguments), job.Equipment.Env)
	result.Text = fitResult(result.Text)
	return &result, err
}

// hostTools describes those of the named tools that are switched on in a workspace.
func (s Services) hostTools(workspace *engine.Workspace, names []string) (tools []engine.Tool) {
	if s.Host == nil || workspace == nil {
		return nil
	}
	for _, tool := range s.Host.Tools() {
		if slices.Contains(names, tool.Name) && slices.Contains(workspace.Tools, tool.Name) {
			tools = append(tools, tool)
		}
	}
	return tools
}
