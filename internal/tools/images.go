package tools

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// imageBypass carries images round the SDK, which would scan each three times as
// JSON. A result holds a random ticket in its image's place until it is written.
type imageBypass struct {
	out io.Writer

	mu sync.Mutex
	// held has each image under its ticket, as that is written in base64.
	held map[string][]byte
}

// hold is a middleware. The SDK writes every result, even that of a cancelled call.
func (b *imageBypass) hold(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if called, ok := result.(*mcp.CallToolResult); ok && err == nil {
			for _, content := range called.Content {
				if image, ok := content.(*mcp.ImageContent); ok {
					image.Data = b.ticketFor(image.Data)
				}
			}
		}
		return result, err
	}
}

func (b *imageBypass) ticketFor(image []byte) []byte {
	ticket := []byte(rand.Text())
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held[base64.StdEncoding.EncodeToString(ticket)] = image
	return ticket
}

// Write takes one whole message, as the SDK gives it.
func (b *imageBypass) Write(message []byte) (int, error) {
	_, err := b.out.Write(b.redeem(message))
	return len(message), err
}

func (b *imageBypass) redeem(message []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	for ticket, image := range b.held {
		if before, after, found := bytes.Cut(message, []byte(ticket)); found {
			whole := make([]byte, 0, len(message)+base64.StdEncoding.EncodedLen(len(image)))
			message = append(base64.StdEncoding.AppendEncode(append(whole, before...), image), after...)
			delete(b.held, ticket)
		}
	}
	return message
}

// Close leaves the output open.
func (b *imageBypass) Close() error { return nil }
