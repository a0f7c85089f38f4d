package home

import (
	"context"
	"fmt"
	"os"

	"github.com/bobbin/bobbin/adapters/documents"
	"github.com/bobbin/bobbin/adapters/sandbox"
	"github.com/bobbin/bobbin/adapters/smtp"
	"github.com/bobbin/bobbin/adapters/web"
	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/bot/work"
)

func (h *Home) webClient() *web.Client {
	credentials := map[string]web.Credential{}
	for name, credential := range h.Settings.Credentials {
		credential.Value = os.Getenv(credential.Variable)
		credentials[name] = credential
	}
	return web.New(web.Options{Allow: h.Settings.AllowedHosts, Credentials: credentials})
}

// Fetcher returns a function that reads the document at an address, under the rules of any
// other web request.
func (h *Home) Fetcher() func(context.Context, string) (collections.Document, error) {
	client := h.webClient()
	return func(ctx context.Context, address string) (collections.Document, error) {
		download, err := client.Download(ctx, address)
		if err != nil {
			return collections.Document{}, err
		}
		return documents.ReadDownload(download)
	}
}

// mailer is nil without a mail server.
func (h *Home) mailer() work.Mailer {
	url := os.Getenv("SMTP_URL")
	if url == "" {
		return nil
	}
	mailer, err := smtp.New(smtp.Options{URL: url, From: h.Settings.MailFrom, Domains: h.Settings.MailDomains})
	if err != nil {
		return work.Unusable(fmt.Sprint("SMTP_URL cannot be used: ", err))
	}
	return mailer
}

// Sandbox hides the home, the data and the user's own folder from the code that it runs.
func (h *Home) Sandbox() *sandbox.Sandbox {
	options := h.Settings.Sandbox
	options.Hidden = []string{h.Folder, h.DataFolder()}
	if own, err := os.UserHomeDir(); err == nil {
		options.Hidden = append(options.Hidden, own)
	}
	return sandbox.New(options)
}
