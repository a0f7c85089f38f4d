package compose

import (
	"fmt"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

// TooManyFiles refuses an answer with more files than that.
func TooManyFiles(most int) string { return fmt.Sprintf("Please send at most %d files.", most) }

// FileTooLarge refuses a file past a limit of bytes. Its name is left out, since a
// question's problem is Markdown.
func FileTooLarge(limit int) string {
	return fmt.Sprintf("That is too large: the limit is %g MB for each file.", float64(limit)/(1<<20))
}

// CannotFetch says that the platform did not hand a file over.
const CannotFetch = "I could not fetch that. Please upload the file itself; if that fails too, an admin can run `bobbin doctor`."

// NotAttached takes the place of a file that could not be sent with a request.
func NotAttached(file *engine.Upload) chat.Message {
	return Plain("", "The next request comes with the file "+clip(file.Name, maxName)+", which I could not attach here.")
}

func attached(files []engine.Upload) string {
	var all []string
	for _, file := range files {
		all = append(all, file.Name)
	}
	return clip("Attached: "+names(all, "and"), 400)
}
