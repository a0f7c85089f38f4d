package bot

import (
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/engine"
)

// launch is a run that has no thread yet. It goes to the conversation of its
// channel's top level, whose outbox posts the opener and then forwards the start to
// that message's thread, so that a crash in between loses and doubles nothing.
type launch struct {
	Start message     `json:"start"`
	From  chat.Origin `json:"from"`
	By    engine.User `json:"by"`
}

func (w *worker) openThread(l *launch) {
	if !w.settleAt(&l.Start) {
		return
	}
	opener := compose.Opener(l.By, l.Start.Workflow, w.withNames(&l.Start))
	w.postPages(parcel{To: w.Place, Start: &l.Start, Origin: &l.From}, opener)
}

// forward follows a post that opens a thread, if it is one.
func (c *conversation) forward(opener *parcel, posted card) {
	if opener.Start != nil {
		start := *opener.Start
		start.Place.Thread = string(posted.ID)
		c.send(&parcel{Op: opForward, Start: &start})
	}
}
