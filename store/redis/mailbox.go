package redis

import (
	"context"
	"errors"

	goredis "github.com/redis/go-redis/v9"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/contract"
)

// Accept implements store.Mailbox.
func (s *Store) Accept(ctx context.Context, mail store.Mail) (store.Acceptance, error) {
	if err := contract.CheckMail(mail); err != nil {
		return 0, err
	}
	shard, id := s.shardOf(mail.To.Group), conversationID(mail.To)
	keys := []string{shard.ready, shard.active, shard.state(id), shard.inbox(id)}
	for _, key := range mail.Keys {
		keys = append(keys, shard.seen(mail.To.Group, key))
	}
	outcome, err := shard.lane.one(ctx, acceptScript.call(keys,
		id, string(mail.Body), s.channel, s.consumer, mail.OnlyIfKnown, newNonce(), millis(s.terms.DuplicateWindow))).Text()
	switch {
	case err != nil:
		return 0, err
	case outcome == "duplicate":
		return store.Duplicate, nil
	case outcome == "unknown":
		return store.Unknown, nil
	case outcome == "appended":
		s.holders.notify(id)
	}
	return store.Accepted, nil
}

// Take implements store.Mailbox. A replica reads tokens only while a Take waits.
func (s *Store) Take(ctx context.Context) (store.Lease, store.Snapshot, error) {
	for ctx.Err() == nil {
		select {
		case offer := <-s.offers:
			return offer.lease, offer.snapshot, nil
		case s.wanted <- struct{}{}:
		case <-ctx.Done():
		case <-s.working.Done():
			return nil, store.Snapshot{}, contract.ErrClosed
		}
	}
	return nil, store.Snapshot{}, ctx.Err()
}

// Peek implements store.Mailbox.
func (s *Store) Peek(ctx context.Context, id store.Conversation, field string) ([]byte, error) {
	shard := s.shardOf(id.Group)
	return valueOf(shard.lane.one(ctx, plain("hget", shard.state(conversationID(id)), field)))
}

func valueOf(reply *goredis.Cmd) ([]byte, error) {
	value, err := reply.Text()
	if errors.Is(err, goredis.Nil) {
		return nil, store.ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	return []byte(value), nil
}
