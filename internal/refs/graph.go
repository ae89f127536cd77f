package refs

import (
	"slices"
	"sort"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// Ref is one use of another object's name.
type Ref struct {
	// Target is the identity that the name stands for, whether or not the render has it.
	Target object.ID
	Use    Use
	// name is the scalar that holds the name, and holder the map around it.
	name, holder *tree.Node
}

// Of lists the references of o, in the order of the rules.
func Of(o *object.Object, extra ...Rule) (refs []Ref) {
	if o.IsStub() {
		return nil
	}
	collect := func(root *tree.Node, rules []Rule) {
		for i := range rules {
			r := &rules[i]
			root.Each(r.path, func(holder *tree.Node) {
				holder.Get(r.field).Each(nil, func(name *tree.Node) {
					if name.Kind == tree.String && name.Text != "" {
						refs = append(refs, Ref{r.target(o, holder, name.Text), r.use, name, holder})
					}
				})
			})
		}
	}
	if pod := o.PodTemplate().Get("spec"); pod != nil {
		collect(pod, podRules)
	}
	collect(o.Node, objectRules[o.GroupKind])
	collect(o.Node, extra)
	return refs
}

func (r *Rule) target(from *object.Object, holder *tree.Node, name string) object.ID {
	id := object.ID{GroupKind: r.to, Namespace: from.Namespace, Name: name}
	if r.to == ownKind {
		id.GroupKind = object.KindNamed(holder.Str("kind"))
	}
	if namespace := holder.Str("namespace"); namespace != "" {
		id.Namespace = namespace
	}
	if id.Info().ClusterScoped {
		id.Namespace = ""
	}
	return id
}

// Graph finds the targets of references among the objects of one render.
type Graph struct {
	byName map[kindName][]*object.Object
	// makers are keyed by the name of the Secret that they make.
	makers map[string][]madeSecret
}

type kindName struct {
	object.GroupKind
	name string
}

// NewGraph indexes objects by what they become in the cluster.
func NewGraph(objects []*object.Object) *Graph {
	g := &Graph{byName: make(map[kindName][]*object.Object, len(objects)), makers: map[string][]madeSecret{}}
	for _, o := range objects {
		if !o.IsStub() {
			key := kindName{becomes(o), o.Name}
			g.byName[key] = append(g.byName[key], o)
			for _, secret := range secretsMadeBy(o) {
				g.makers[secret.Name] = append(g.makers[secret.Name], madeSecret{o, secret.Namespace})
			}
		}
	}
	for _, namesakes := range g.byName {
		if len(namesakes) > 1 {
			slices.SortFunc(namesakes, object.CompareCopies)
		}
	}
	return g
}

func becomes(o *object.Object) object.GroupKind {
	if o.GroupKind == object.SealedSecret {
		return object.Secret
	}
	return o.GroupKind
}

// Find returns the objects that id stands for: one, or its copies for different clusters.
// Charts often leave the namespace to the applier on some objects only, so a blank one matches where that is unambiguous.
func (g *Graph) Find(id object.ID) []*object.Object {
	namesakes := g.byName[kindName{id.GroupKind, id.Name}]
	if found := inNamespace(namesakes, id.Namespace); len(found) > 0 {
		return found
	}
	if id.Namespace == "" && len(namesakes) == 1 {
		return namesakes
	}
	return inNamespace(namesakes, "")
}

func inNamespace(sorted []*object.Object, namespace string) []*object.Object {
	start := sort.Search(len(sorted), func(i int) bool { return sorted[i].Namespace >= namespace })
	end := sort.Search(len(sorted), func(i int) bool { return sorted[i].Namespace > namespace })
	return sorted[start:end]
}
