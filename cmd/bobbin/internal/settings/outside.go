package settings

import (
	"net/mail"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/bobbin/bobbin/adapters/sandbox"
	"github.com/bobbin/bobbin/adapters/web"
	"github.com/bobbin/bobbin/engine/source"
)

var outsideKeys = []string{"http", "credentials", "email", "sandbox"}

// Outside is what steps may reach: the web, mail and the sandbox.
type Outside struct {
	// AllowedHosts may be called although they are not public.
	AllowedHosts []web.Host
	// Credentials lack their values.
	Credentials map[string]web.Credential
	MailFrom    string
	// MailDomains are in lower case.
	MailDomains []string
	// Sandbox has only the limits that the file sets.
	Sandbox sandbox.Options
}

func loadOutside(fields source.Fields) Outside {
	email := fields.Get("email").Fields("from", "domains")
	limits := fields.Get("sandbox").Fields("timeout", "memory_mb", "concurrency")
	return Outside{
		AllowedHosts: loadHosts(fields.Get("http").Fields("allow").Get("allow")),
		Credentials:  loadCredentials(fields.Get("credentials")),
		MailFrom:     loadSender(email.Get("from")),
		MailDomains:  loadDomains(email.Get("domains")),
		Sandbox: sandbox.Options{
			Timeout:     limits.Get("timeout").Duration(time.Second, 5*time.Minute, 0),
			Memory:      limits.Get("memory_mb").Int(64, 16384, 0) << 20,
			Concurrency: limits.Get("concurrency").Int(1, 64, 0),
		},
	}
}

func loadHosts(node source.Node) (hosts []web.Host) {
	for _, item := range node.Words() {
		host, err := web.ParseHost(item.Word())
		if err != nil && item.Word() != "" {
			item.Errorf("a host must be %v", err)
		}
		hosts = append(hosts, host)
	}
	return hosts
}

func loadCredentials(node source.Node) map[string]web.Credential {
	credentials := map[string]web.Credential{}
	for _, entry := range node.Entries() {
		clean := entry.Checkpoint()
		fields := entry.Called("the credential "+entry.Label()).Fields("hosts", "header", "value_env")
		hosts, header := fields.Require("hosts"), fields.Get("header")
		credential := web.Credential{Hosts: loadHosts(hosts), Header: "Authorization", Variable: sharedVariable(fields.Require("value_env"), "value")}
		if clean() && len(credential.Hosts) == 0 {
			hosts.Errorf(`"hosts" must list at least one host that the credential is sent to`)
		}
		if name := header.Word(); name != "" {
			if credential.Header = name; !httpguts.ValidHeaderFieldName(name) {
				header.Errorf(`"header" must be only a header's name, such as Authorization; its whole value comes from "value_env"`)
			}
		}
		credentials[entry.Name()] = credential
	}
	return credentials
}

func loadSender(node source.Node) string {
	sender := node.Word()
	if _, err := mail.ParseAddress(sender); err != nil && sender != "" {
		node.Errorf(`"from" must be one email address, such as bot@example.com or "Bobbin <bot@example.com>"`)
	}
	return sender
}

var mailDomain = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)*$`)

func loadDomains(node source.Node) (domains []string) {
	for _, item := range node.Words() {
		domain := strings.ToLower(strings.TrimPrefix(item.Word(), "@"))
		if item.Word() != "" && !mailDomain.MatchString(domain) {
			item.Errorf("a domain must be what follows the @ of an address, such as example.com; list each subdomain too")
		}
		domains = append(domains, domain)
	}
	return domains
}
