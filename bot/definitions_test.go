package bot_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bobbin/bobbin/workflows"
)

func TestARunKeepsItsDataOnAnotherReplica(t *testing.T) {
	savePrice := func(w *world, price string) {
		folder := filepath.Join(w.folder, "data")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			w.t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, "shop.yaml"), []byte("price: "+price), 0o600); err != nil {
			w.t.Fatal(err)
		}
		w.config.Catalog.Reload()
	}
	inWorld(t, echo, func(_ *testing.T, w *world) {
		th := w.mention(sam, "how much?")
		savePrice(w, "dear")
		w.crash()
		w.press(sam, th.last(), "Yes")
		th.expect("Tell?", "It is cheap")
	}, func(w *world) {
		w.config.Catalog = workflows.Open(workflows.Options{Folder: w.folder, Root: w.folder})
		savePrice(w, "cheap")
		w.save("main", "data: {shop: data/shop.yaml}\n"+
			chain(`{kind: ask, ask: choice, question: "Tell?", options: [Yes, No]}`, `{kind: reply, text: "It is {{ data.shop.price }}"}`))
	})
}
