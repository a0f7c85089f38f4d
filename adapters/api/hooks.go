package api

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/engine"
)

var errMediaType = errors.New("the body must be JSON or a URL-encoded form")

func (s Server) hook(w http.ResponseWriter, r *http.Request) {
	definition, _ := s.Bot.Catalog("").Get(r.PathValue("workflow"))
	if definition == nil || !slices.ContainsFunc(definition.Triggers, isWebhook) {
		refuse(w, http.StatusNotFound, "no workflow of that name has a webhook")
		return
	}
	body, ok := readBody(w, r, maxBody)
	if !ok {
		return
	}
	called := slices.IndexFunc(definition.Triggers, func(t engine.Trigger) bool { return isWebhook(t) && s.authentic(r, body, t) })
	if called < 0 {
		unauthorised(w, "the webhook's secret is needed, as a Bearer key or in X-Hub-Signature-256")
		return
	}
	switch fields, err := readFields(r.Header.Get("Content-Type"), body); {
	case errors.Is(err, errMediaType):
		refuse(w, http.StatusUnsupportedMediaType, err.Error())
	case err != nil:
		refuse(w, http.StatusBadRequest, err.Error())
	default:
		key := cmp.Or(r.Header.Get("Idempotency-Key"), r.Header.Get("X-GitHub-Delivery"))
		if id, ok := s.fire(w, r, bot.Firing{Definition: definition, Trigger: &definition.Triggers[called], Key: key, Body: fields}); ok {
			answer(w, http.StatusAccepted, started{id})
		}
	}
}

func isWebhook(t engine.Trigger) bool { return t.Schedule == nil }

// authentic is false for every request while the secret is not set.
func (s Server) authentic(r *http.Request, body []byte, t engine.Trigger) bool {
	secret := s.Secret(t.SecretVariable)
	if secret == "" {
		s.Logger.Warn("a webhook was called whose secret is not set", "workflow", r.PathValue("workflow"), "variable", t.SecretVariable)
		return false
	}
	signer := hmac.New(sha256.New, []byte(secret))
	signer.Write(body)
	digits, signed := strings.CutPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256=")
	signature, err := hex.DecodeString(digits)
	return bears(r, secret) || signed && err == nil && hmac.Equal(signature, signer.Sum(nil))
}

// readFields turns a body into input.body.
func readFields(contentType string, body []byte) (*engine.Object, error) {
	kind, _, _ := mime.ParseMediaType(contentType)
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	switch {
	case len(body) == 0:
		return nil, nil
	// curl calls any body a form unless it is told otherwise.
	case body[0] == '{' || body[0] == '[' || kind == "" || strings.HasSuffix(kind, "json"):
		fields, err := engine.ParseBody(body)
		if err != nil {
			return nil, fmt.Errorf("the body cannot be read as JSON: %w", err)
		}
		return fields, nil
	case kind == "application/x-www-form-urlencoded":
		return readForm(string(body))
	default:
		return nil, errMediaType
	}
}

// readForm gives a list for a field that comes more than once.
func readForm(body string) (*engine.Object, error) {
	form, err := url.ParseQuery(body)
	if err != nil {
		return nil, fmt.Errorf("the body is not a valid form: %w", err)
	}
	fields := &engine.Object{}
	for _, name := range slices.Sorted(maps.Keys(form)) {
		var values []any
		for _, value := range form[name] {
			values = append(values, value)
		}
		if fields.Set(name, values); len(values) == 1 {
			fields.Set(name, values[0])
		}
	}
	return fields, nil
}
