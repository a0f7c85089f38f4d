package redis_test

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"

	"github.com/bobbin/bobbin/store/redis/redistest"
)

// proxy stands between a store and its server, and tampers with replies.
type proxy struct {
	URL    string
	tamper atomic.Pointer[tampering]
}

// tampering rewrites a reply. A result of nil cuts the connection instead.
type tampering func(request, reply []byte) []byte

func startProxy(t *testing.T, server *redistest.Server) *proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	p := &proxy{URL: "redis://" + listener.Addr().String()}
	p.set(func(_, reply []byte) []byte { return reply })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.relay(client, server.Addr())
		}
	}()
	return p
}

func (p *proxy) set(tamper tampering) { p.tamper.Store(&tamper) }

// loseReply cuts a connection once Redis has run a request that contains a text,
// and after meanwhile has run. It returns a report of whether that has happened.
func (p *proxy) loseReply(text string, meanwhile func()) (happened func() bool) {
	var lost atomic.Bool
	p.set(func(request, reply []byte) []byte {
		if !bytes.Contains(request, []byte(text)) || bytes.Contains(reply, []byte("NOSCRIPT")) || lost.Swap(true) {
			return reply
		}
		meanwhile()
		return nil
	})
	return lost.Load
}

func (p *proxy) relay(client net.Conn, addr string) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	defer server.Close()
	var request atomic.Value
	go copyThrough(server, client, func(data []byte) []byte {
		request.Store(bytes.Clone(data))
		return data
	})
	copyThrough(client, server, func(data []byte) []byte {
		last, _ := request.Load().([]byte)
		return (*p.tamper.Load())(last, data)
	})
}

func copyThrough(to, from net.Conn, filter func([]byte) []byte) {
	defer to.Close()
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		data := filter(buffer[:n])
		if _, err := to.Write(data); err != nil || data == nil {
			return
		}
	}
}
