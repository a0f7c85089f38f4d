package fakemodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Request is a call that the server received.
type Request struct {
	Header       http.Header
	Model        string
	Messages     []Message
	Stream       bool
	IncludeUsage bool
	// Schema and Strict come from a response_format of type json_schema.
	Schema json.RawMessage
	Strict bool
	// Refused says why the server refused the request, if it did.
	Refused string
}

// Message is one message of a request.
type Message struct{ Role, Text string }

// LastText returns the text of the last message, if there is one.
func (r Request) LastText() string {
	if len(r.Messages) == 0 {
		return ""
	}
	return r.Messages[len(r.Messages)-1].Text
}

// requestBody is the part of the API that the fake implements. Any other field is refused.
type requestBody struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string  `json:"role"`
		Content *string `json:"content"`
	} `json:"messages"`
	Stream        bool `json:"stream"`
	StreamOptions *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	ResponseFormat *responseFormat `json:"response_format"`
}

type responseFormat struct {
	Type       string `json:"type"`
	JSONSchema *struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Schema      json.RawMessage `json:"schema"`
		Strict      bool            `json:"strict"`
	} `json:"json_schema"`
}

// readRequest returns as much of a request as could be read, and why it is refused, if it is.
func readRequest(r *http.Request) (Request, *apiError) {
	request := Request{Header: r.Header}
	malformed := request.decode(r.Body)
	key, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions":
		return request, &apiError{http.StatusNotFound, "unknown_url", fmt.Sprintf("there is no %s %s", r.Method, r.URL.Path)}
	case !bearer || key != APIKey:
		// The key is echoed, as some servers do, so that a test can see it removed.
		return request, &apiError{http.StatusUnauthorized, "invalid_api_key", "incorrect API key: " + key}
	case mediaType != "application/json":
		return request, &apiError{http.StatusBadRequest, "invalid_request", "the content type must be application/json"}
	case malformed != nil:
		return request, &apiError{http.StatusBadRequest, "invalid_request", malformed.Error()}
	case request.Model != Model:
		return request, &apiError{http.StatusNotFound, "model_not_found", "there is no model " + request.Model}
	}
	return request, nil
}

func (r *Request) decode(from io.Reader) error {
	// The body is read to its end, since only then does net/http notice a client leaving.
	raw, err := io.ReadAll(from)
	if err != nil {
		return err
	}
	if !json.Valid(raw) {
		return errors.New("the body is not JSON")
	}
	var body requestBody
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return err
	}

	r.Model, r.Stream = body.Model, body.Stream
	r.IncludeUsage = body.StreamOptions != nil && body.StreamOptions.IncludeUsage
	for i, message := range body.Messages {
		if !slices.Contains([]string{"system", "developer", "user", "assistant"}, message.Role) {
			return fmt.Errorf("messages[%d].role cannot be %q", i, message.Role)
		}
		if message.Content == nil {
			return fmt.Errorf("messages[%d].content is required", i)
		}
		r.Messages = append(r.Messages, Message{message.Role, *message.Content})
	}
	switch {
	case body.Model == "":
		return errors.New("model is required")
	case len(body.Messages) == 0:
		return errors.New("messages cannot be empty")
	case body.StreamOptions != nil && !body.Stream:
		return errors.New("stream_options requires stream")
	}
	return r.decodeFormat(body.ResponseFormat)
}

var schemaName = regexp.MustCompile(`^[\w-]{1,64}$`)

func (r *Request) decodeFormat(format *responseFormat) error {
	switch {
	case format == nil, format.Type == "text" && format.JSONSchema == nil:
		return nil
	case format.Type != "json_schema" || format.JSONSchema == nil:
		return errors.New("response_format must be text, or json_schema with its json_schema")
	case !schemaName.MatchString(format.JSONSchema.Name):
		return fmt.Errorf("response_format.json_schema.name must match %s", schemaName)
	case !bytes.HasPrefix(format.JSONSchema.Schema, []byte("{")):
		return errors.New("response_format.json_schema.schema must be an object")
	}
	r.Schema, r.Strict = format.JSONSchema.Schema, format.JSONSchema.Strict
	return nil
}
