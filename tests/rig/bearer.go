package rig

import (
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Bearer is the way to polder-mcp --http for the holder of a token.
func Bearer(url, token string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(token)}, MaxRetries: -1}
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

// ConnectOverSpeaking is ConnectOver for a client of one version of the protocol.
func ConnectOverSpeaking(t testing.TB, version string, transport mcp.Transport, options *mcp.ClientOptions) *Model {
	t.Helper()
	return (&Model{t: t, version: version}).connect(transport, options)
}
