package field

import (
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
