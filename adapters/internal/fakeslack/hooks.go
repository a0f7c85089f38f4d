package fakeslack

import (
	"net/http"
	"time"
)

const (
	hookUses     = 5
	hookLifetime = 30 * time.Minute
)

// hook is the response_url of one click.
type hook struct {
	user    *User
	message Message
	born    time.Time
	uses    int
}

func (s *Server) newHook(u *User, m Message) (url string) {
	id := s.newID("hook")
	s.hooks[id] = &hook{user: u, message: m, born: s.now()}
	return s.web.URL + "/actions/" + id
}

func (s *Server) serveHook(w http.ResponseWriter, r *http.Request) {
	args, refused := readJSONArguments(r.Body)
	s.answer(w, ResponseURL, args, func() response {
		if refused == nil {
			refused = s.respond(s.hooks[r.PathValue("hook")], args)
		}
		if refused != nil {
			return s.refusalResponse(ResponseURL, http.StatusNotFound, refused)
		}
		return response{status: http.StatusOK, body: object{"ok": true}}
	})
}

func (s *Server) respond(h *hook, args arguments) *refusal {
	switch {
	case h == nil:
		return breach("invalid_url", "no click had this address")
	case s.now().Sub(h.born) > hookLifetime:
		return refuse("expired_url")
	case h.uses == hookUses:
		return refuse("used_url")
	}
	h.uses++
	if !args.flag("replace_original") && !args.flag("delete_original") {
		shown, refused := s.readContent(ResponseURL, args)
		if refused == nil {
			s.whisper(h.user, h.message.Channel, args["thread_ts"], shown)
		}
		return refused
	}
	m := s.channels[h.message.Channel].find(h.message.TS)
	switch {
	case m == nil:
		return refuse("message_not_found")
	case args.flag("delete_original"):
		s.remove(m)
		return nil
	}
	return s.replace(ResponseURL, m, args)
}
