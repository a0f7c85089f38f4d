package openai

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/work"
)

// catalogWait bounds the wait for a catalog, which holds up the start of a run.
const catalogWait = 10 * time.Second

// listedModel is an entry of GET /models. OpenAI tells no efforts, and some gateways do.
type listedModel struct {
	ID           string   `json:"id"`
	Efforts      []string `json:"supported_reasoning_efforts"`
	Capabilities struct {
		Supports struct {
			Efforts []string `json:"reasoning_effort"`
		} `json:"supports"`
	} `json:"capabilities"`
}

// Catalog lists the server's models. Its errors are like those of Complete.
func (m *Model) Catalog(ctx context.Context) (work.Catalog, error) {
	x := m.begin(ctx, min(m.options.Timeout, catalogWait))
	defer x.close()
	listed, err := x.listModels()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, x.explain(err)
	}
	catalog := work.Catalog{}
	for _, model := range listed {
		efforts := slices.Concat(model.Efforts, model.Capabilities.Supports.Efforts)
		// Ollama and Gemini list their models under longer names than they require.
		short := strings.TrimPrefix(strings.TrimSuffix(model.ID, ":latest"), "models/")
		catalog[model.ID], catalog[short] = efforts, efforts
	}
	return catalog, nil
}

func (x *exchange) listModels() ([]listedModel, error) {
	request, err := http.NewRequestWithContext(x.ctx, http.MethodGet, x.options.BaseURL+"/models", nil)
	if err != nil {
		return nil, err
	}
	if x.options.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+x.options.APIKey)
	}
	response, err := x.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var list struct {
		Data []listedModel `json:"data"`
	}
	err = json.NewDecoder(response.Body).Decode(&list)
	// A field of another shape than expected is left empty, and the rest is still read.
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !misshapen {
		return nil, err
	}
	if len(list.Data) == 0 || list.Data[0].ID == "" {
		return nil, providerFailure("the model's server lists no models")
	}
	return list.Data, nil
}
