package workload

import (
	"cmp"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// A strategic merge takes ports of one number for the same port, so 443/UDP would replace 443/TCP.
// During the merge, the number is therefore text that has the protocol too.
const protocolMark = "\x00"

// portKeys says where the ports of an object are.
type portKeys struct {
	// owners lead to the maps that have a list of ports.
	owners [][]string
	// field is the name of a port's number.
	field string
}

func portKeysOf(o *object.Object) portKeys {
	if o.GroupKind == object.Service {
		return portKeys{[][]string{{"spec"}}, "port"}
	}
	keys := portKeys{field: "containerPort"}
	if o.Info.PodPath != nil {
		for _, list := range []string{"containers", "initContainers"} {
			keys.owners = append(keys.owners, slices.Concat(o.Info.PodPath, []string{"spec", list}))
		}
	}
	return keys
}

// keyPortsByProtocol marks the ports of target, a copy of o, and of a patch for it.
func keyPortsByProtocol(o *object.Object, target, patch *tree.Node) portKeys {
	keys := portKeysOf(o)
	for _, path := range keys.owners {
		patch.Each(path, func(patchOwner *tree.Node) {
			target.Each(path, func(owner *tree.Node) {
				if owner.Str("name") == patchOwner.Str("name") {
					keys.mark(owner.Items("ports"), patchOwner.Items("ports"))
				}
			})
		})
	}
	return keys
}

func (k portKeys) mark(ports, patchPorts []*tree.Node) {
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

func protocolOf(port *tree.Node) string { return cmp.Or(port.Str("protocol"), "TCP") }

// protocolMeant returns the protocol of the port that a patch's entry is for.
// That is the port of the same name and number; or, with no protocol given, the only one of that number.
func (k portKeys) protocolMeant(patchPort *tree.Node, ports []*tree.Node) string {
	var sameNumber []*tree.Node
	for _, port := range ports {
		if !tree.Equal(port.Get(k.field), patchPort.Get(k.field)) {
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

func (k portKeys) markOne(port *tree.Node, protocol string) {
	if number := port.Get(k.field); number.Is(tree.Number) {
		number.Text = number.Literal() + protocolMark + protocol
		number.Kind = tree.String
	}
}

func (k portKeys) restoreNumbers(patched *tree.Node) {
	for _, path := range k.owners {
		patched.Each(slices.Concat(path, []string{"ports", k.field}), func(number *tree.Node) {
			if digits, _, marked := strings.Cut(number.Text, protocolMark); marked {
				number.Kind = tree.Number
				number.Text = digits
			}
		})
	}
}
