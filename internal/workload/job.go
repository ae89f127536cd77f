package workload

import (
	"cmp"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// job is forced and hashed, so that it runs again when its spec or config changes.
func (b *builder) job(meta metav1.ObjectMeta, template corev1.PodTemplateSpec) *kube.Object {
	// The annotation's presence is what asks for the hash, on this pass and any later one.
	template.Annotations = merged(template.Annotations, map[string]string{api.ConfigHash: ""})
	o := b.add(kinds.Job, &batchv1.Job{ObjectMeta: meta, Spec: b.jobSpec(template)})
	o.Handling.Force = !b.source.IsHook() // a hook is made anew anyway
	return o
}

func (b *builder) cronJob(meta metav1.ObjectMeta, template corev1.PodTemplateSpec) *kube.Object {
	s := ptr.Deref(b.spec.CronJob, api.CronJobSettings{})
	return b.add(kinds.CronJob, &batchv1.CronJob{ObjectMeta: meta, Spec: batchv1.CronJobSpec{
		Schedule:                   b.spec.Schedule,
		TimeZone:                   s.TimeZone,
		StartingDeadlineSeconds:    s.StartingDeadlineSeconds,
		ConcurrencyPolicy:          cmp.Or(s.ConcurrencyPolicy, batchv1.ForbidConcurrent),
		Suspend:                    s.Suspend,
		SuccessfulJobsHistoryLimit: s.SuccessfulJobsHistoryLimit,
		FailedJobsHistoryLimit:     s.FailedJobsHistoryLimit,
		JobTemplate:                batchv1.JobTemplateSpec{Spec: b.jobSpec(template)},
	}})
}

func (b *builder) jobSpec(template corev1.PodTemplateSpec) batchv1.JobSpec {
	s := ptr.Deref(b.spec.Job, api.JobSettings{})
	template.Spec.RestartPolicy = cmp.Or(b.spec.RestartPolicy, corev1.RestartPolicyNever)
	return batchv1.JobSpec{
		Template:                template,
		ActiveDeadlineSeconds:   s.ActiveDeadlineSeconds,
		BackoffLimit:            s.BackoffLimit,
		BackoffLimitPerIndex:    s.BackoffLimitPerIndex,
		CompletionMode:          s.CompletionMode,
		Completions:             s.Completions,
		Parallelism:             s.Parallelism,
		PodFailurePolicy:        s.PodFailurePolicy,
		PodReplacementPolicy:    s.PodReplacementPolicy,
		Suspend:                 s.Suspend,
		TTLSecondsAfterFinished: s.TTLSecondsAfterFinished,
	}
}
