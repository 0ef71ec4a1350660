package secrets

import (
	"strings"
	"testing"

	"polder/tests/rig"
)

// parts are what would give the password away, in any of its encodings.
var parts = []string{"Tr0ub4", "TR0UB4", "tr0ub4", "4dor"}

// echoes are scripts that put the value v on a page, in or beside the element out.
var echoes = map[string]string{
	"text":       `out.textContent = "You typed " + v + "."`,
	"capitals":   `out.textContent = v.toUpperCase()`,
	"encoded":    `out.textContent = encodeURIComponent(encodeURIComponent(v))`,
	"json":       `out.append(Object.assign(document.createElement("pre"), {textContent: JSON.stringify({v})}))`,
	"spans":      `for (const c of v) out.append(Object.assign(document.createElement("b"), {textContent: c}))`,
	"lines":      `for (const w of v.split(" ")) out.append(Object.assign(document.createElement("div"), {textContent: w}))`,
	"cells":      `out.innerHTML = "<table><tr><td></td><td></td></table>"; v.split(" ").forEach((w, i) => out.querySelectorAll("td")[i].textContent = w)`,
	"button":     `out.append(Object.assign(document.createElement("button"), {textContent: "Copy " + v}))`,
	"long name":  `out.append(Object.assign(document.createElement("button"), {ariaLabel: "word ".repeat(37) + v}))`,
	"field":      `out.append(Object.assign(document.createElement("textarea"), {value: "It is " + v}))`,
	"hint":       `out.append(Object.assign(document.createElement("input"), {placeholder: v, ariaLabel: "Hint"}))`,
	"option":     `out.append(document.createElement("select")); out.firstChild.size = 3; out.firstChild.append(new Option("One"), new Option(v))`,
	"image":      `out.append(Object.assign(new Image(300, 40), {alt: v, src: "data:,"}))`,
	"svg":        `out.innerHTML = "<svg><text y=20 fill=currentColor></text></svg>"; out.querySelector("text").textContent = v`,
	"frame":      `out.append(Object.assign(document.createElement("iframe"), {onload() { Object.assign(this.contentDocument.body, {textContent: v, style: "color: #0f0; font: bold 20px sans-serif"}) }}))`,
	"title":      `document.title = "Hello " + v`,
	"address":    `history.pushState(0, "", "/seen/" + encodeURIComponent(v) + "?" + new URLSearchParams({q: v}) + "#" + v)`,
	"validation": `town.setCustomValidity("Not " + v); town.reportValidity()`,
	"alert":      `alert("Wrong password " + v)`,
	"confirm":    `confirm("Delete the account with " + v + "?")`,
}

func echoPage(script string) string {
	return ink + `<label>Password <input id=pw type=password class=ink></label><label>Town <input id=town></label>
		<button id=go>Echo</button><div id=out class=ink></div>
		<script>go.onclick = () => { const v = pw.value; pw.value = ""; ` + script + ` }</script>`
}

func TestATypedSecretIsRemovedFromEveryEcho(t *testing.T) {
	s := newScene(t)
	s.storeAccount()
	for name, script := range echoes {
		t.Log(name)
		r := s.open(echoPage(script))
		s.Do("fill", from(r.Mark("Password"), "password")).Omits(parts...)
		echoed := s.Click(r.Mark("Echo")).Omits(parts...)
		if echoed.Server.DialogOpen {
			echoed.Says("[withheld]")
			s.Do("handle_dialog", rig.Args{"accept": true}).Omits(parts...)
		}
		if name != "validation" {
			s.wantMasked().Omits(parts...)
		} else if s.Do("observe", nil).Omits(parts...).Image != nil {
			t.Error("the image may show the browser's own bubble, which takes no ink")
		}
		s.Do("read_text", nil).Omits(parts...)
		s.Do("list_tabs", nil).Omits(parts...)
	}
	s.wantNoTrace(parts...)
}

func TestASecretThatWasOnlyFoundIsRemovedFromTheNextPage(t *testing.T) {
	s := newScene(t)
	next := s.web.Page(ink + `<p class=ink id=out></p><script>out.textContent = "Got " + new URLSearchParams(location.search).get("a")</script>`)
	// The values come after the last reading, as from the browser's own autofill.
	r := s.open(`<form action=` + next + `><input name=a id=a type=password><label>CVV <input name=b id=b></label>
		<label>Town <input name=c value=Leiden></label><button>Next</button></form>`)
	operator := machine.Dial(t)
	for _, page := range operator.Pages() {
		if strings.HasPrefix(page.URL, s.shop) {
			operator.Eval(operator.Attach(page.TargetID), `a.value = "autofilled-99"; b.value = "w737"`)
		}
	}
	s.Click(r.Mark("Next")).Says("Got [withheld]", "c=Leiden").Omits("autofilled", "w737")
	s.wantMasked()
	s.wantNoTrace("autofilled", "w737")
}

func TestASearchGivesNoPieceOfASecretThatIsSpreadOverItems(t *testing.T) {
	s := newScene(t)
	s.open(`<input type=password aria-label=Phrase value="plum orchard velvet"><ul><li>plum<li>orchard<li>velvet<li>porch</ul>`)
	s.Do("find", rig.Args{"text": "orch"}).Says("1 match", "porch").Omits("orchard")
	s.Do("observe", rig.Args{"contains": "orch", "image": false}).Says("porch").Omits("orchard")
}

func TestCardNumbersInTextAreRemovedAndOtherNumbersStay(t *testing.T) {
	s := newScene(t)
	s.open(ink + `<title>Card 5555555555554444</title><p class=ink>Paid with ` + card + `</p>
		<p class=ink><span>3782</span> <span>822463</span> <span>10005</span></p>
		<p>Order 1234567812345670, card ending in 0005</p><table><tr><td>4111<td>1111<td>1111<td>1111</table>`)
	s.wantMasked().Omits("4242 ", "822463", "55554444").Says("1234567812345670", "ending in 0005", "4111 | 1111")
}

func TestAddressesLoseWhatCouldBeSecret(t *testing.T) {
	s := newScene(t)
	hidden := []string{"userinfo", "tok-1", "frag-1", "inner-1"}
	target := strings.Replace(s.shop, "//", "//ada:userinfo@", 1) + s.web.Page("No title") + "?page=2&access_token=tok-1&next=%2Fa%3Fsig%3Dinner-1#frag-1"
	r := s.open(`<a href="` + target + `">Onward</a>`).Omits(hidden...)
	s.Do("read_text", nil).Omits(hidden...)
	s.Click(r.Mark("Onward")).Omits(hidden...).Says("page=2", "access_token=[withheld]")
	s.Do("list_tabs", nil).Omits(hidden...)
	s.wantNoTrace(hidden...)
}
