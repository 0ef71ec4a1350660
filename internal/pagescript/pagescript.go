// Package pagescript holds the scripts that the server runs in pages. They run
// in an isolated world, which the page's own scripts cannot see or alter, and
// take their arguments as data.
package pagescript

import (
	"embed"
	"strings"
	"sync"
)

// World is the name of the isolated world.
const World = "polder"

//go:embed js/*.js
var files embed.FS

// The files share one scope, so those that define constants come first.
var order = []string{
	"early", "dom", "text", "role", "code", "describe", "field", "copies", "sight", "survey", "lines",
	"structure", "instalment", "walk", "read", "stillness", "facts", "keyfacts", "seal", "aim", "guard", "edit", "secret", "settle", "api",
}

// Early is the script to run in each new document before the page's own.
func Early() string {
	return "(() => {'use strict';\n" + source("early") + "})()"
}

// unshadowed reaches members through the symbols of js/dom.js, since a form's
// fields shadow its members by name: <input name=matches> would break form.matches().
var unshadowed = strings.NewReplacer(
	"?.matches(", "?.[MATCHES](", ".matches(", "[MATCHES](",
	"?.closest(", "?.[CLOSEST](", ".closest(", "[CLOSEST](",
	"?.contains(", "?.[CONTAINS](", ".contains(", "[CONTAINS](",
	"?.localName", "?.[LOCAL_NAME]", ".localName", "[LOCAL_NAME]",
)

// Bundle evaluates to the object that holds the functions of js/api.js.
var Bundle = sync.OnceValue(func() string {
	var bundle strings.Builder
	bundle.WriteString("(() => {'use strict';\n")
	for _, name := range order {
		bundle.WriteString(unshadowed.Replace(source(name)))
	}
	bundle.WriteString("return api;})()")
	return bundle.String()
})

func source(name string) string {
	text, err := files.ReadFile("js/" + name + ".js")
	if err != nil {
		panic(err)
	}
	return string(text)
}
