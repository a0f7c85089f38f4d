package smtp

import (
	"context"
	"net"
)

// Check connects and logs in as Send would, and sends nothing.
func (m *Mailer) Check(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(m.server.host, m.server.port))
	if err != nil {
		return unsent(ctx, "the connection", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	client, err := m.open(ctx, conn)
	if err == nil {
		// All that was in question has worked, whatever becomes of the goodbye.
		_ = client.Quit()
	}
	return err
}
