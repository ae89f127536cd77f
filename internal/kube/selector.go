package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Selects reports whether a selector matches a set of labels. A malformed expression matches nothing.
func Selects(selector *metav1.LabelSelector, set map[string]string) bool {
	if !labels.SelectorFromValidatedSet(selector.MatchLabels).Matches(labels.Set(set)) {
		return false
	}
	// Converting validates every label by regular expression, so matchLabels skips it.
	rest, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	return err == nil && rest.Matches(labels.Set(set))
}

// PodLabels returns the labels of the object's pods.
func (o *Object) PodLabels() map[string]string { return o.PodTemplate().Texts("metadata", "labels") }
