package rehearsal

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/bobbin/bobbin/engine"
)

// requestOf is a task as a test's "requests" see it.
func requestOf(task *engine.Task) any {
	switch {
	case task.Model != nil:
		var parts []string
		for _, message := range task.Model.Messages {
			parts = append(parts, message.Text)
		}
		return map[string]any{"model": task.Model.Alias, "prompt": strings.Join(parts, "\n")}
	case task.Web != nil:
		web, files := task.Web, []any{}
		body := parsed(web.Body)
		if web.Form != nil {
			body = plain(web.Form)
		}
		for _, file := range web.Attachments {
			files = append(files, file.Name)
		}
		return map[string]any{"method": web.Method, "url": web.URL, "headers": plain(web.Headers), "credential": web.Credential, "body": body, "files": files}
	case task.Tool != nil, task.HostTool != nil:
		call := cmp.Or(task.Tool, task.HostTool)
		name := call.Name
		if call.Target.Tool != "" {
			name = call.Target.Integration + "." + call.Target.Tool
		}
		return map[string]any{"tool": name, "arguments": parsed(call.Arguments)}
	}
	// A task has one field, whose own JSON serves.
	fields, _ := plain(task).(map[string]any)
	for _, request := range fields {
		return request
	}
	return nil
}

// plain returns a value as JSON would give it back.
func plain[T any](v T) any { return parsed(asJSON(v)) }

// parsed returns the value that text holds as JSON, or else the text.
func parsed(text string) (v any) {
	if json.Unmarshal([]byte(text), &v) != nil {
		return text
	}
	return v
}
