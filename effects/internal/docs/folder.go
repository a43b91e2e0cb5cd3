package docs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/machine"
)

type folderWith struct {
	Dir    string `json:"dir"`
	Folder string `json:"folder"`
}

type folderOut struct {
	Documents []summary `json:"documents"`
	Problems  []string  `json:"problems"`
}

type summary struct {
	Path string `json:"path"`
	Lead string `json:"lead"`
}

func docFolder(_ context.Context, req machine.Request, with folderWith) (folderOut, error) {
	out := folderOut{[]summary{}, []string{}}
	req.Dir = req.Path(with.Dir)
	entries, err := os.ReadDir(req.Path(with.Folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		var folder files.Found
		folder.Fail(with.Folder, err)
		out.Problems = append(out.Problems, folder.Problem)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(path.Ext(entry.Name()), ".md") {
			continue
		}
		doc := summary{Path: path.Join(with.Folder, entry.Name())}
		found, err := source{Path: &doc.Path}.read(req, func(text string) error {
			parsed, err := markdown.Parse(text)
			if err != nil {
				return err
			} else if doc.Lead = parsed.Lead(); doc.Lead == "" {
				return errors.New("it has no paragraph of text")
			}
			return nil
		})
		if err != nil {
			return out, err
		} else if found.OK {
			out.Documents = append(out.Documents, doc)
		} else {
			out.Problems = append(out.Problems, found.Problem)
		}
	}
	return out, nil
}
