package field

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// The pages here are cut down from the widgets of real applications.

func TestListDrawnOverAHiddenSelect(t *testing.T) {
	v := start(t)
	view := v.open(`<label for=author>Author:</label><div><select id=author style="position:absolute;clip:rect(0,0,0,0)"></select>
		<span><span id=box role=combobox aria-expanded=false aria-labelledby=choice aria-owns=results style="display:block;height:30px"
			onmousedown="this.ariaExpanded = true; popup.hidden = false"><span id=choice role=textbox aria-readonly=true></span></span></span></div>
		<div id=popup hidden style="position:absolute;inset:0;background:#fff"><input type=search oninput="results.innerHTML = '<li role=option>' + this.value">
		<ul id=results role=listbox onmouseup="report(choice.textContent = event.target.textContent); popup.hidden = true; box.ariaExpanded = false"><li role=option>Austen</ul></div>`)
	wantTree(t, view, `[1] combobox "Author" collapsed`)
	v.fill(view.Mark("Author"), "Zola").Says(`combobox "Author" = "Zola"`)
	v.received("Zola")
}

func TestWidgetsAroundHiddenInputs(t *testing.T) {
	v := start(t)
	view := v.open(`<div onmousedown="box.ariaExpanded = true; fruits.hidden = false" style="height:30px">
		<input id=box role=combobox aria-label=Fruit aria-readonly=true aria-controls=fruits style="opacity:0;transform:scale(.01);position:absolute;left:-100px"></div>
		<div id=fruits role=listbox hidden><a href=# onclick="report(this.text); fruits.hidden = true">Plum</a></div>
		<p><span style="display:inline-block;width:20px;height:20px"><input type=range aria-label=Volume oninput="report(this.value)" style="position:absolute;clip:rect(0,0,0,0)"></span>
		<div contenteditable aria-label=Letter><p>Dear Bo,</p><p>Thanks</p></div>`).Says(`= "Dear Bo,\nThanks"`)
	v.fill(view.Mark("Fruit"), "Plum")
	v.fill(view.Mark("Volume"), "70")
	v.received("Plum", "70")
}

func TestDecoyPasswordsMakeNoChangeOfASecret(t *testing.T) {
	v := start(t)
	decoy := `<div style="width:0;height:0;overflow:hidden"><input type=password></div>`
	view := v.open(`<div><form>` + decoy + decoy + `<input aria-label=Name></form><button onclick="this.after('Type its name')">Delete this repository</button></div>`)
	v.Click(view.Mark("Delete this repository")).Says("Type its name")
}

func TestUnusualDocuments(t *testing.T) {
	v := start(t)
	for i, c := range []struct{ kind, body, says string }{
		{"text/plain", "Plain words", "Plain words"},
		{"application/json", `{"total": 42}`, "42"},
		{"application/xml", "<order><total>42</total></order>", "42"},
		{"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"><a href="/x"><text y="40">Drawn words</text></a></svg>`, `link "Drawn words"`},
		{"text/html", `<frameset cols="*,*"><frame src="` + v.web.Page("In a frameset") + `"></frameset>`, "In a frameset"},
		{"text/html", `<form><input name=children><input name=id><input name=action><input name=style><input name=elements><button>Clobbered</button></form>`, `button "Clobbered"`},
		{"text/html", repeat(40, `<section style="content-visibility:auto"><p style="height:300px">Part %d.</section>`), "Part 40."},
	} {
		path := fmt.Sprint("/unusual", i)
		v.web.HandleFunc(path, func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Content-Type", c.kind)
			_, _ = fmt.Fprint(out, c.body)
		})
		v.Go(v.web.Site("shop.test") + path).Omits("internal_error")
		v.Call("observe", args{"scope": "page", "image": c.kind == "image/svg+xml"}).Says(c.says)
	}
}

func TestMenuThatOpensAtThePress(t *testing.T) {
	v := start(t)
	view := v.open(`<div role=button aria-expanded=false onpointerdown="this.ariaExpanded = true; menu.hidden = false">Add file
		<div id=menu role=menu hidden style="position:absolute;top:60px"><a role=menuitem onclick="report('upload')">Upload</a></div></div>`)
	opened := v.Click(view.Mark("Add file")).Says(`button "Add file" expanded`)
	v.Click(opened.Mark("Upload"))
	v.received("upload")
}

func TestWrappersAndGridsAddNoLines(t *testing.T) {
	v := start(t)
	wantTree(t, v.open(`<div style="cursor:pointer"><button>Star</button><a href=/s>12</a></div>
		<div style="cursor:pointer"><input role=combobox aria-label=Licence><div>Licence</div></div>
		<h2><div><a href=#top aria-label=Anchor>¶</a></div>Files</h2>
		<div style="display:grid;grid-template-columns:1fr 1fr">`+repeat(2, `<div style="display:contents"><div>File %d</div><div>now</div></div>`)+`</div>
		<table><tr><td><input type=checkbox name=picked><th><a href=/b>Dune</a></table>
		<p><a href=/n title="Add another author"><img alt=Add width=9 height=9></a>
		<p><label><span style="position:absolute;clip:rect(0,0,0,0)"><input type=checkbox></span>Remember me</label>`), `
[1] button "Star" [2] link "12"
[3] combobox "Licence"
## [4] link "Anchor" Files
File 1 now
File 2 now
[5] checkbox | [6] link "Dune"
[7] link "Add another author"
[8] checkbox "Remember me"`)
}

func TestShortFormIsReadToItsButton(t *testing.T) {
	v := start(t)
	view := v.open(`<form onsubmit="report('saved'); return false"><input aria-label=Title><div style="height:1200px"></div><button>Save</button></form>
		<p style="margin-top:2000px">Far below`).Omits("Far below")
	v.Click(view.Mark("Save")).Omits("- [")
	v.received("saved")
}

func TestCodeEditorWithAHiddenInput(t *testing.T) {
	v := start(t)
	view := v.open(`<div class=CodeMirror style="height:200px"><div style="height:0;overflow:hidden"><textarea id=keys aria-label=Source></textarea></div>
		<div id=lines><pre class=CodeMirror-line>old()</pre></div></div><script>
		let text = "old()", all = false;
		keys.onkeydown = (event) => all = event.ctrlKey && event.key === "a";
		keys.onpaste = (event) => {
			report(text = (all ? "" : text) + event.clipboardData.getData("text/plain"));
			lines.innerHTML = text.split("\n").map((line) => "<pre class=CodeMirror-line>" + line + "</pre>").join("");
		}</script>`)
	wantTree(t, view, `[1] textbox "Source" = "old()" code`)
	v.fill(view.Mark("Source"), "if (x) {\n  y()\n}")
	v.received("if (x) {\n  y()\n}")
}

func TestWorkerAndUnreadBodyHoldUpNoAction(t *testing.T) {
	v := start(t)
	v.serveScript("/worker.js")
	view := v.open(`<button onclick="new SharedWorker('/worker.js'); new Worker('/worker.js'); fetch('/worker.js').then(() => this.append(' done'))">Start</button>`)
	if clicked := v.Click(view.Mark("Start")); !strings.Contains(clicked.Words(), "done") || clicked.Server.Standing != "settled" {
		t.Errorf("the action did not settle: %s", clicked.Text)
	}
}

func (v *visit) serveScript(path string) {
	v.web.HandleFunc(path, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "text/javascript")
		out.Header().Set("Cache-Control", "no-store")
		_, _ = out.Write([]byte("// idle"))
	})
}

func TestFieldsNamedLikeTheMembersOfAForm(t *testing.T) {
	v := start(t)
	view := v.open(`<form onsubmit="report('sent ' + note.value); return false"><p>Terms</p><input id=note aria-label=Note><button>Send it</button></form><script>
		const names = ["localName", "tagName", "nodeName", "parentNode", "childNodes", "className"];
		for (const name in document.forms[0]) if (/^[a-z]+$/.test(name) && !/^on|^[0-9]|^note$/.test(name)) names.push(name);
		note.after(...names.map((name) => Object.assign(document.createElement("input"), {type: "hidden", name})));</script>`)
	v.fill(view.Mark("Note"), "hello")
	v.Click(view.Mark("Send it"))
	v.Do("press_key", args{"mark": view.Mark("Note"), "key": "Enter"})
	v.received("sent hello", "sent hello")
	decode(t, v.Do("observe", nil).Says("Terms").Image)
	v.find("terms").Says("Terms")
	v.Do("read_text", nil).Says("Note: hello")
}
