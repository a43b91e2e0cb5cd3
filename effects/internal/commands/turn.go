package commands

import (
	"context"

	"github.com/machine/machine/machine"
)

type turnArgs struct {
	Queue string `json:"queue"`
}

func takeTurn(ctx context.Context, req machine.Request, with turnArgs) (struct{}, error) {
	return struct{}{}, req.Turn(ctx, with.Queue)
}
