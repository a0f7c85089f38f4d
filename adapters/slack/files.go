package slack

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// describeTimeout leaves the bot its two seconds of the three that an event may take.
const describeTimeout = 800 * time.Millisecond

// sharedFile is a file as an event or files.info tells of it. In a channel that is shared
// with another organisation, an event gives only its id.
type sharedFile struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Type        string `json:"mimetype"`
	Size        int    `json:"size"`
	Mode        string `json:"mode"`
	External    bool   `json:"is_external"`
	URL         string `json:"url_private"`
	DownloadURL string `json:"url_private_download"`
}

// idPrefix opens the Ref of a file whose address has yet to be asked for. Any other Ref is
// an address, or is empty for a file that is kept outside Slack.
const idPrefix = "id:"

func (f sharedFile) file() chat.File {
	file := chat.File{Name: cmp.Or(f.Name, f.ID), Type: f.Type, Size: f.Size}
	// The address of an external file is whatever its author chose.
	if !f.External && f.Mode != "external" {
		file.Ref = cmp.Or(f.DownloadURL, f.URL, idPrefix+f.ID)
	}
	return file
}

// filesOf leaves out the files that have been deleted.
func filesOf(shared []sharedFile) (files []chat.File) {
	for _, f := range shared {
		if f.Mode != "tombstone" {
			files = append(files, f.file())
		}
	}
	return files
}

// describe asks about a file of which only the id is known, and returns any other as it is.
func (p *Platform) describe(ctx context.Context, file chat.File) (chat.File, error) {
	id, unknown := strings.CutPrefix(file.Ref, idPrefix)
	if !unknown {
		return file, nil
	}
	f, _, _, err := p.api.GetFileInfoContext(ctx, id, 1, 1)
	if err != nil {
		return file, failure("files.info", err)
	}
	return sharedFile{
		ID: id, Name: f.Name, Type: f.Mimetype, Size: f.Size, Mode: f.Mode, External: f.IsExternal,
		URL: f.URLPrivate, DownloadURL: f.URLPrivateDownload,
	}.file(), nil
}

// describeAll fills in what it can learn in time. The other files keep their ids as
// names, and Download asks about them again.
func (p *Platform) describeAll(ctx context.Context, files []chat.File) {
	ctx, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	for i := range files {
		var err error
		if files[i], err = p.describe(ctx, files[i]); err != nil {
			p.log.Warn("a file's name is not known", "file", files[i].Name, "error", err)
		}
	}
}
