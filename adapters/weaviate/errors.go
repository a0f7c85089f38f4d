package weaviate

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/weaviate/weaviate-go-client/v4/weaviate/fault"
)

// maxMessage is how many characters of the server's words an error repeats.
const maxMessage = 500

// refusal is an answer that reports a failure, which may come with status 200.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string {
	switch r.status {
	case http.StatusOK:
		return "Weaviate reported: " + r.message
	case http.StatusUnauthorized:
		return "Weaviate wants another API key: " + r.message
	default:
		return strings.TrimSpace(fmt.Sprintf("Weaviate answered %d %s %s", r.status, http.StatusText(r.status), r.message))
	}
}

// refused keeps the key out of the error, should a server or a proxy echo it.
func (x *Index) refused(status int, message string) error {
	if x.apiKey != "" {
		message = strings.ReplaceAll(message, x.apiKey, "[key]")
	}
	return &refusal{status, fmt.Sprintf("%.*s", maxMessage, strings.TrimSpace(message))}
}

// explain digs the cause out of a client's error, which has no Unwrap. Nil stays nil.
func (x *Index) explain(err error) error {
	if err == nil {
		return nil
	}
	wrapper, ok := errors.AsType[*fault.WeaviateClientError](err)
	switch {
	case !ok:
		return fmt.Errorf("call Weaviate: %w", err)
	case wrapper.DerivedFromError != nil:
		return x.explain(wrapper.DerivedFromError)
	default:
		return x.refused(wrapper.StatusCode, wrapper.Msg)
	}
}

// says reports whether err is a refusal with this status and these words.
func says(err error, status int, words string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status && strings.Contains(r.message, words)
}
