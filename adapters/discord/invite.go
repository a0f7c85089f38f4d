package discord

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/bwmarrin/discordgo"
)

// invitedWith are the permissions that the adapter's calls take.
const invitedWith int64 = discordgo.PermissionViewChannel | discordgo.PermissionReadMessageHistory |
	discordgo.PermissionSendMessages | discordgo.PermissionAttachFiles |
	discordgo.PermissionCreatePublicThreads | discordgo.PermissionSendMessagesInThreads

var applicationID = regexp.MustCompile(`^\d{1,20}$`)

// InviteURL returns the address that adds an application's bot to a server. It returns
// false for what is not an application's id.
func InviteURL(application string) (string, bool) {
	if !applicationID.MatchString(application) {
		return "", false
	}
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=%d", application, invitedWith), true
}

// ApplicationOf returns the id that a bot's token begins with, or nothing.
func ApplicationOf(token string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(token), "Bot "), ".")
	id, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(first, "="))
	if err != nil || !applicationID.Match(id) {
		return ""
	}
	return string(id)
}
