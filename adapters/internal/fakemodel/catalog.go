package fakemodel

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
)

// Offer adds a model that the server lists and accepts, with the efforts that it lists for it.
func (s *Server) Offer(model string, efforts ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models[model] = efforts
}

func (s *Server) offers(model string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, offered := s.models[model]
	return offered
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	if refusal := authorize(r); refusal != nil {
		refusal.write(w)
		return
	}
	type entry struct {
		ID      string   `json:"id"`
		Object  string   `json:"object"`
		Efforts []string `json:"supported_reasoning_efforts,omitempty"`
	}
	list := struct {
		Object string  `json:"object"`
		Data   []entry `json:"data"`
	}{Object: "list"}
	s.mu.Lock()
	for _, model := range slices.Sorted(maps.Keys(s.models)) {
		list.Data = append(list.Data, entry{model, "model", s.models[model]})
	}
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(list)
}
