package workload

import (
	"cmp"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// A strategic merge treats ports with the same number as one port, so 443/UDP would replace 443/TCP.
// During the merge, the number is therefore text that has the protocol too.
const protocolMark = "\x00"

// portKeys says where the ports of an object are.
type portKeys struct {
	// owners lead to the maps that have a list of ports.
	owners [][]string
	// field is the name of a port's number.
	field string
}

func portKeysOf(o *kube.Object) portKeys {
	if o.GroupKind == kinds.Service {
		return portKeys{[][]string{{"spec"}}, "port"}
	}
	keys := portKeys{field: "containerPort"}
	if o.Facts.PodPath != nil {
		for _, list := range []string{"containers", "initContainers"} {
			keys.owners = append(keys.owners, slices.Concat(o.Facts.PodPath, []string{"spec", list}))
		}
	}
	return keys
}

// keyPortsByProtocol marks the ports of target, a copy of o, and of a patch for it.
func keyPortsByProtocol(o *kube.Object, target, patch *yamltree.Node) portKeys {
	keys := portKeysOf(o)
	for _, path := range keys.owners {
		patch.Each(path, func(patchOwner *yamltree.Node) {
			target.Each(path, func(owner *yamltree.Node) {
				if owner.Str("name") == patchOwner.Str("name") {
					keys.mark(owner.Items("ports"), patchOwner.Items("ports"))
				}
			})
		})
	}
	return keys
}

func (k portKeys) mark(ports, patchPorts []*yamltree.Node) {
	protocols := make([]string, len(patchPorts))
	for i, patchPort := range patchPorts {
		protocols[i] = k.protocolMeant(patchPort, ports)
	}
	for i, patchPort := range patchPorts {
		k.markOne(patchPort, protocols[i])
	}
	for _, port := range ports {
		k.markOne(port, protocolOf(port))
	}
}

func protocolOf(port *yamltree.Node) string { return cmp.Or(port.Str("protocol"), "TCP") }

// protocolMeant returns the protocol of the port that a patch's entry is for.
// That is the port of the same name and number; or, with no protocol given, the only one of that number.
func (k portKeys) protocolMeant(patchPort *yamltree.Node, ports []*yamltree.Node) string {
	var sameNumber []*yamltree.Node
	for _, port := range ports {
		if !yamltree.Equal(port.Get(k.field), patchPort.Get(k.field)) {
			continue
		}
		if port.Str("name") == patchPort.Str("name") {
			return protocolOf(port)
		}
		sameNumber = append(sameNumber, port)
	}
	if len(sameNumber) == 1 && patchPort.Str("protocol") == "" {
		return protocolOf(sameNumber[0])
	}
	return protocolOf(patchPort)
}

func (k portKeys) markOne(port *yamltree.Node, protocol string) {
	if number := port.Get(k.field); number.Is(yamltree.Number) {
		number.Text = number.Literal() + protocolMark + protocol
		number.Kind = yamltree.String
	}
}

func (k portKeys) restoreNumbers(patched *yamltree.Node) {
	for _, path := range k.owners {
		patched.Each(slices.Concat(path, []string{"ports", k.field}), func(number *yamltree.Node) {
			if digits, _, marked := strings.Cut(number.Text, protocolMark); marked {
				number.Kind = yamltree.Number
				number.Text = digits
			}
		})
	}
}
