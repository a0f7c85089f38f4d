package settings

import (
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

const maxTopN = 50

// Collection is what the settings say of one collection.
type Collection struct {
	// TopN is how many passages a search returns by default. It is zero if not set.
	TopN int
	// Readers may search a Restricted collection, in direct messages and in the
	// channels listed. Its audience is then never empty.
	Readers    engine.Access
	Restricted bool
}

func loadCollections(node source.Node, roles []string) map[string]Collection {
	collections := map[string]Collection{}
	for _, entry := range node.Entries() {
		collections[entry.Name()] = loadCollection(entry, roles)
	}
	return collections
}

func loadCollection(node source.Node, roles []string) Collection {
	fields := node.Called("the collection "+node.Label()).Fields("readers", "channels", "top_n")
	readers, channels := fields.Get("readers"), fields.Get("channels")
	collection := Collection{TopN: fields.Get("top_n").Int(1, maxTopN, 0), Restricted: readers.Written()}
	if collection.Restricted {
		collection.Readers = loadReaders(readers, roles)
		collection.Readers.Channels = append(collection.Readers.Channels, channelIDs(channels)...)
	} else if channels.Written() {
		channels.Key().Errorf(`"channels" needs "readers"; without them, everyone may search the collection anywhere`)
	}
	return collection
}

func loadReaders(node source.Node, roles []string) engine.Access {
	clean := node.Checkpoint()
	fields := node.Fields("roles", "members", "channels")
	readers := engine.Access{Channels: channelIDs(fields.Get("channels"))}
	for _, role := range fields.Get("roles").Words() {
		if role.Word() != "" && !slices.Contains(roles, role.Word()) {
			role.Unknown("role", roles)
		}
		readers.Roles = append(readers.Roles, role.Word())
	}
	for _, member := range fields.Get("members").Words() {
		readers.Members = append(readers.Members, member.Email())
	}
	if readers.Empty() && clean() {
		node.Key().Errorf(`"readers" names nobody; add roles or members, or remove it to let everyone search the collection`)
	}
	return readers
}

func channelIDs(node source.Node) []string {
	var ids []string
	for _, channel := range node.Words() {
		ids = append(ids, platformID(channel, "a channel's id, such as C024BE91L, not its name"))
	}
	return ids
}
