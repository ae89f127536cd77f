package refs

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/kube"
)

// Pods finds workloads by the labels of their pods. It builds its index on first use.
type Pods func() map[podLabel][]*kube.Object

// podLabel with no key stands for every pod of the namespace.
type podLabel struct{ namespace, key, value string }

// NewPods indexes the workloads among objects.
func NewPods(objects []*kube.Object) Pods {
	return sync.OnceValue(func() map[podLabel][]*kube.Object {
		index := map[podLabel][]*kube.Object{}
		for _, o := range objects {
			if o.PodTemplate() == nil || o.IsRemoval() {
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
func (p Pods) Selected(namespace string, selector *metav1.LabelSelector) []*kube.Object {
	candidates := p()[podLabel{namespace: namespace}]
	for key, value := range selector.MatchLabels {
		if having := p()[podLabel{namespace, key, value}]; len(having) < len(candidates) {
			candidates = having
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(o *kube.Object) bool {
		return !kube.Selects(selector, o.PodLabels())
	})
}
