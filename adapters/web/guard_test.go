package web

import (
	"net/netip"
	"strings"
	"testing"
)

func hosts(t *testing.T, texts ...string) (all []Host) {
	t.Helper()
	for _, text := range texts {
		host, err := ParseHost(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		all = append(all, host)
	}
	return all
}

// The addresses here are only values. None is dialled.
func TestOnlyPublicAddressesPass(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `1.1.1.1 100.63.255.255 100.128.0.0 172.32.0.1 198.20.0.1 223.255.255.255 2606:4700::1 2001:200::1 ::ffff:1.1.1.1 64:ff9b::101:101`,
		false: `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.9.9.9 169.254.169.254 172.16.0.1 172.31.255.255
			192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
			:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::ffff:0:a00:1 64:ff9b::7f00:1 64:ff9b::a9fe:a9fe 64:ff9b:1::101:101
			100::1 2001::1 2001:db8::1 2002:7f00:1::1 3fff::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1 fe80::1%eth0 ::1%lo 2002:a00:1::1%eth0`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := guard(nil).check("example.com", netip.AddrPortFrom(netip.MustParseAddr(address), 80)); (err == nil) != want {
				t.Errorf("%s: got %v", address, err)
			}
		}
	}
}

func TestAllowListOpensOnlyWhatItNames(t *testing.T) {
	allowed := guard(hosts(t, "Wiki.Internal", "ci.internal:8443", "bücher.internal", "10.1.0.0/16", "192.168.0.7", "[fd00::7]:81", "fe80::9"))
	for _, test := range []struct {
		name, resolved string
		want           bool
	}{
		{"wiki.internal.", "10.0.0.1:80", true}, {"x.wiki.internal", "10.0.0.1:80", false}, {"wiki.internal.example.com", "10.0.0.1:80", false},
		{"ci.internal", "10.0.0.1:8443", true}, {"ci.internal", "10.0.0.1:443", false}, {"xn--bcher-kva.internal", "10.0.0.1:80", true},
		{"any", "10.1.9.9:22", true}, {"any", "10.2.0.1:22", false}, {"any", "[::ffff:192.168.0.7]:80", true}, {"any", "192.168.0.8:80", false},
		{"any", "[fd00::7]:81", true}, {"any", "[fd00::7]:80", false}, {"any", "[fe80::9%eth0]:80", true}, {"", "10.0.0.1:80", false},
	} {
		if err := allowed.check(test.name, netip.MustParseAddrPort(test.resolved)); (err == nil) != test.want {
			t.Errorf("%s at %s: got %v", test.name, test.resolved, err)
		}
	}
	for _, text := range []string{"", "*", "*.internal", "http://wiki", "wiki/path", "wiki:0", "wiki:99999", "10.0.0.0/33", "a b"} {
		if _, err := ParseHost(text); err == nil {
			t.Errorf("%q was taken for a host", text)
		}
	}
}
