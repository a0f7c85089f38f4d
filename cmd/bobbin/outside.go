package main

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

// addOutside gives steps the web, mail and the sandbox.
func (h *home) addOutside(services *work.Services) {
	services.Web, services.Mailer, services.Sandbox = h.webClient(), h.mailer(), h.sandbox()
}

func (h *home) webClient() *web.Client {
	credentials := map[string]web.Credential{}
	for name, credential := range h.settings.Credentials {
		credential.Value = os.Getenv(credential.Variable)
		credentials[name] = credential
	}
	return web.New(web.Options{Allow: h.settings.AllowedHosts, Credentials: credentials})
}

// fetcher returns a function that reads the document at an address, under the rules of any
// other web request.
func (h *home) fetcher() func(context.Context, string) (collections.Document, error) {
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
func (h *home) mailer() work.Mailer {
	url := os.Getenv("SMTP_URL")
	if url == "" {
		return nil
	}
	mailer, err := smtp.New(smtp.Options{URL: url, From: h.settings.MailFrom, Domains: h.settings.MailDomains})
	if err != nil {
		return work.Unusable(fmt.Sprint("SMTP_URL cannot be used: ", err))
	}
	return mailer
}

func (h *home) sandbox() *sandbox.Sandbox {
	options := h.settings.Sandbox
	options.Hidden = []string{h.folder, h.dataFolder()}
	if own, err := os.UserHomeDir(); err == nil {
		options.Hidden = append(options.Hidden, own)
	}
	return sandbox.New(options)
}
