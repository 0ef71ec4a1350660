package check

import (
	"cmp"
	"strings"

	"polder/internal/operator/clients"
)

// Clients returns the MCP clients that know Polder, and the command that leads
// to one more.
func Clients(home string) (registered []string, register string) {
	for _, client := range clients.All(home) {
		if entry, _ := client.Find(); entry != nil {
			registered = append(registered, client.Name)
		} else if client.Installed() {
			register = cmp.Or(register, "polder client add "+client.Name)
		}
	}
	return registered, cmp.Or(register, "polder client list")
}

func (s *survey) clients(home string) {
	switch registered, register := Clients(home); {
	case len(registered) > 0:
		s.ok("clients", strings.Join(registered, ", "))
	case s.used:
		s.ok("clients", "one that was set up by hand")
	default:
		s.register = register
		s.add(Item{Name: "clients", Status: Note, Detail: "no MCP client knows Polder yet"})
	}
}
