package tools

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	maxMessageBytes = 16 << 20
	// maxOutlineBytes is ample for the members of a request, apart from its parameters.
	maxOutlineBytes = 4 << 10
)

var errTooLong = errors.New("the message is too long")

// screen hands the SDK only the messages that it can take, since any other would end the session.
type screen struct {
	input  lineFeed
	refuse func(*jsonrpc.Response)

	decoder *json.Decoder
	passed  bytes.Reader
}

func newScreen(in io.Reader, refuse func(*jsonrpc.Response)) *screen {
	s := &screen{input: lineFeed{in: bufio.NewReader(in)}, refuse: refuse}
	s.decoder = json.NewDecoder(&s.input)
	return s
}

func (s *screen) Read(p []byte) (int, error) {
	for s.passed.Len() == 0 {
		if err := s.takeMessage(); err != nil {
			return 0, err
		}
	}
	return s.passed.Read(p)
}

// takeMessage passes or refuses one message. It fails only when the input has ended.
func (s *screen) takeMessage() error {
	s.input.beginMessage()
	var (
		message json.RawMessage
		syntax  *json.SyntaxError
	)
	err := s.decoder.Decode(&message)
	switch {
	case errors.As(err, &syntax):
		s.drop(jsonrpc.CodeParseError, "the message is not JSON, so nothing was done. Send each as one line of JSON.")
	case errors.Is(err, errTooLong):
		s.drop(jsonrpc.CodeInvalidRequest, "the message exceeds 16 MiB, so nothing was done. Send less in one call.")
	case err != nil:
		return err
	case !isJSONRPC(message):
		s.drop(jsonrpc.CodeInvalidRequest, `the message is not JSON-RPC, so nothing was done. Give it "jsonrpc": "2.0", a method and an id.`)
	default:
		s.passed.Reset(append(message, '\n'))
	}
	return nil
}

func (s *screen) drop(code int64, reason string) {
	s.input.skipLine()
	s.decoder = json.NewDecoder(&s.input)
	s.refuse(&jsonrpc.Response{ID: s.input.outline.requestID(), Error: &jsonrpc.Error{Code: code, Message: reason}})
}

// isJSONRPC also accepts a batch, which the protocol's earlier versions allow.
func isJSONRPC(message json.RawMessage) bool {
	var batch []json.RawMessage
	if message[0] != '[' || json.Unmarshal(message, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{message}
	}
	for _, member := range batch {
		if _, err := jsonrpc.DecodeMessage(member); err != nil {
			return false
		}
	}
	return true
}

// lineFeed never reads past the end of a line, so that reading can resume on the line after a fault.
type lineFeed struct {
	in      *bufio.Reader
	midLine bool
	size    int
	outline outline
}

func (f *lineFeed) beginMessage() { f.size, f.outline = 0, outline{} }

func (f *lineFeed) Read(p []byte) (int, error) {
	if f.size > maxMessageBytes {
		return 0, errTooLong
	}
	piece, err := f.take(len(p))
	return copy(p, piece), err
}

func (f *lineFeed) skipLine() {
	for f.midLine {
		if _, err := f.take(f.in.Size()); err != nil {
			return
		}
	}
}

func (f *lineFeed) take(most int) ([]byte, error) {
	if _, err := f.in.Peek(1); err != nil {
		return nil, err
	}
	piece, _ := f.in.Peek(min(most, f.in.Buffered()))
	end := bytes.IndexByte(piece, '\n')
	if f.midLine = end < 0; !f.midLine {
		piece = piece[:end+1]
	}
	f.size += len(piece)
	f.outline.add(piece)
	_, err := f.in.Discard(len(piece))
	return piece, err
}

// outline is a message with its nested values emptied. Clients put the id first or last,
// and wait for ever unless the refusal names it.
type outline struct {
	text              []byte
	depth             int
	inString, escaped bool
}

func (o *outline) add(piece []byte) {
	for _, c := range piece {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped, o.inString = c == '\\', c != '"'
		case c == '"':
			o.inString = true
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.text) < maxOutlineBytes {
			o.text = append(o.text, c)
		}
	}
}

// requestID is not valid for a message whose id cannot be told, or which answers a request of ours.
func (o *outline) requestID() jsonrpc.ID {
	var head struct {
		ID     any
		Method string
	}
	if json.Unmarshal(o.text, &head) != nil || head.Method == "" {
		return jsonrpc.ID{}
	}
	id, _ := jsonrpc.MakeID(head.ID) // an id of a wrong type is none
	return id
}
