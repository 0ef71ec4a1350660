package session

// Effect is what a tool can do to the world.
type Effect int

// The effects.
const (
	// Reads changes nothing on any site.
	Reads Effect = iota
	// Browses opens, closes and moves through pages.
	Browses
	// Changes can alter what a site holds.
	Changes
)

type operation struct {
	effect Effect
	run    func(*call) error
}

const (
	statusTool      = "status"
	submitFinalTool = "submit_final"
)

// Every gesture of an operation goes through call.act, which holds the checks.
var operations = map[string]operation{
	statusTool:      {Reads, (*call).status},
	"list_tabs":     {Reads, (*call).listTabs},
	"open_tab":      {Browses, (*call).openTab},
	"navigate":      {Browses, (*call).navigate},
	"close_tab":     {Browses, (*call).closeTab},
	"observe":       {Reads, (*call).observe},
	"find":          {Reads, (*call).find},
	"read_text":     {Reads, (*call).readText},
	"click":         {Changes, (*call).click},
	submitFinalTool: {Changes, (*call).click},
	"fill":          {Changes, (*call).fill},
	"fill_form":     {Changes, (*call).fillForm},
	"select_option": {Changes, (*call).selectOption},
	"press_key":     {Changes, (*call).pressKey},
	"hover":         {Browses, (*call).hover},
	"drag":          {Changes, (*call).drag},
	"scroll":        {Reads, (*call).scroll},
	"attach_file":   {Changes, (*call).attachFile},
	"handle_dialog": {Changes, (*call).handleDialog},
	"wait":          {Reads, (*call).wait},
	"hand_over":     {Browses, (*call).handOver},
	"save_evidence": {Browses, (*call).saveEvidence},
}

// EffectOf returns what a tool can do.
func EffectOf(tool string) Effect { return operations[tool].effect }
