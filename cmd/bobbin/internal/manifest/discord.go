package manifest

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/bobbin/bobbin/adapters/discord"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
)

type discordInvite struct {
	URL             string   `json:"url"`
	RequiredIntents []string `json:"required_intents"`
	OptionalIntents []string `json:"optional_intents"`
}

const discordSteps = `Open this address to add the bot to a server:

  %s

Then, on the application's Bot page at https://discord.com/developers/applications, switch on the
Message Content intent. Switch on Server Members too if approvers are named by a Discord role.
Last, list the server's id under discord.guilds in bobbin.yaml.
`

// Discord prints the invite for an application's id, or else for the bot whose token is set.
func Discord(out io.Writer, application string, asJSON bool) error {
	token := os.Getenv("DISCORD_BOT_TOKEN")
	address, ok := discord.InviteURL(cmp.Or(strings.TrimSpace(application), discord.ApplicationOf(token)))
	switch {
	case ok && asJSON:
		return show.JSON(out, discordInvite{address, []string{"Message Content"}, []string{"Server Members"}})
	case ok:
		_, err := fmt.Fprintf(out, discordSteps, address)
		return err
	case application != "":
		return exit.Usage("--application-id is the number on the application's General Information page")
	case token != "":
		return exit.Usage("DISCORD_BOT_TOKEN does not begin with an application's id; give --application-id")
	default:
		return exit.Usage("give --application-id, from the application's page at https://discord.com/developers/applications, or set DISCORD_BOT_TOKEN")
	}
}
