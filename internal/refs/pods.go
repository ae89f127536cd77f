package refs

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/object"
)

// Pods finds workloads by the labels of their pods. It builds its index on first use.
type Pods func() map[podLabel][]*object.Object

// podLabel with no key stands for every pod of the namespace.
type podLabel struct{ namespace, key, value string }

// NewPods indexes the workloads among objects.
func NewPods(objects []*object.Object) Pods {
	return sync.OnceValue(func() map[podLabel][]*object.Object {
		index := map[podLabel][]*object.Object{}
		for _, o := range objects {
			if o.PodTemplate() == nil || o.IsStub() {
				continue
			}
			labels := o.PodLabels()
			labels[""] = ""
			for key, value := range labels {
				index[podLabel{o.Namespace, key, value}] = append(index[podLabel{o.Namespace, key, value}], o)
			}
		}
		return index
	})
}

// Selected returns the workloads of a namespace whose pods a selector matches.
func (p Pods) Selected(namespace string, selector *metav1.LabelSelector) []*object.Object {
	candidates := p()[podLabel{namespace: namespace}]
	for key, value := range selector.MatchLabels {
		if having := p()[podLabel{namespace, key, value}]; len(having) < len(candidates) {
			candidates = having
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(o *object.Object) bool { return !object.Selects(selector, o.PodLabels()) })
}
