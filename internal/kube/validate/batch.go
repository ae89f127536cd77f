package validate

import (
	"strings"
	"time"
	_ "time/tzdata" // so that a time zone is valid or not whatever the machine

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) job(at *field.Path, s *batchv1.JobSpec) {
	atLeast(c, s.Parallelism, 0, at, "parallelism")
	atLeast(c, s.Completions, 0, at, "completions")
	atLeast(c, s.ActiveDeadlineSeconds, 0, at, "activeDeadlineSeconds")
	atLeast(c, s.BackoffLimit, 0, at, "backoffLimit")
	atLeast(c, s.TTLSecondsAfterFinished, 0, at, "ttlSecondsAfterFinished")
	atLeast(c, s.BackoffLimitPerIndex, 0, at, "backoffLimitPerIndex")
	atLeast(c, s.MaxFailedIndexes, 0, at, "maxFailedIndexes")
	oneOfIfPresent(c, s.CompletionMode, at, "completionMode", batchv1.NonIndexedCompletion, batchv1.IndexedCompletion)
	oneOfIfPresent(c, s.PodReplacementPolicy, at, "podReplacementPolicy", batchv1.TerminatingOrFailed, batchv1.Failed)
	if ptr.Deref(s.CompletionMode, "") == batchv1.IndexedCompletion {
		c.must(s.Completions != nil || s.Parallelism == nil, at, "completions", "is required for an Indexed Job")
	} else {
		c.must(s.BackoffLimitPerIndex == nil && s.SuccessPolicy == nil, at, "completionMode",
			"must be Indexed for backoffLimitPerIndex or successPolicy")
	}
	c.must(s.MaxFailedIndexes == nil || s.BackoffLimitPerIndex != nil, at, "backoffLimitPerIndex",
		"is required with maxFailedIndexes")
	if ptr.Deref(s.ManualSelector, false) {
		c.required(s.Selector != nil, at, "selector")
		if s.Selector != nil {
			c.selects(at, s.Selector, &s.Template)
		}
	} else {
		c.must(s.Selector == nil || len(s.Selector.MatchLabels)+len(s.Selector.MatchExpressions) == 0, at, "selector",
			"is set by the server; remove it, or set manualSelector")
	}
	c.template(at.Child("template"), &s.Template, nil)
	oneOf(c, s.Template.Spec.RestartPolicy, at, "template.spec.restartPolicy", corev1.RestartPolicyNever,
		corev1.RestartPolicyOnFailure)
	if s.PodFailurePolicy != nil {
		c.podFailurePolicy(at, s)
	}
}

func (c *checker) podFailurePolicy(at *field.Path, s *batchv1.JobSpec) {
	c.must(s.Template.Spec.RestartPolicy != corev1.RestartPolicyOnFailure, at, "template.spec.restartPolicy",
		"must be Never with a podFailurePolicy")
	c.must(ptr.Deref(s.PodReplacementPolicy, batchv1.Failed) == batchv1.Failed, at, "podReplacementPolicy",
		"must be Failed with a podFailurePolicy")
	for i, rule := range s.PodFailurePolicy.Rules {
		at := at.Child("podFailurePolicy", "rules").Index(i)
		oneOf(c, rule.Action, at, "action", "FailJob", "FailIndex", "Ignore", "Count")
		c.must(rule.Action != "FailIndex" || s.BackoffLimitPerIndex != nil, at, "action",
			"FailIndex needs backoffLimitPerIndex")
		c.must((rule.OnExitCodes == nil) != (len(rule.OnPodConditions) == 0), at, "",
			"needs one of onExitCodes and onPodConditions")
		if codes := rule.OnExitCodes; codes != nil {
			oneOf(c, codes.Operator, at, "onExitCodes.operator", "In", "NotIn")
			c.required(len(codes.Values) > 0, at, "onExitCodes.values")
			for j, code := range codes.Values {
				c.must(j == 0 || code > codes.Values[j-1], at, "onExitCodes.values", "must be in rising order, each once")
				c.must(code != 0 || codes.Operator != "In", at, "onExitCodes.values", "must not have 0 with operator In")
			}
		}
	}
}

func (c *checker) cronJob(at *field.Path, s *batchv1.CronJobSpec) {
	hasZone := strings.Contains(s.Schedule, "TZ")
	c.required(s.Schedule != "", at, "schedule")
	c.must(!hasZone, at, "schedule", "cannot hold a time zone; use timeZone")
	if s.Schedule != "" && !hasZone {
		if _, err := cron.ParseStandard(s.Schedule); err != nil {
			c.fail(at.Child("schedule"), "is not a cron schedule: %v", err)
		}
	}
	if s.TimeZone != nil {
		_, err := time.LoadLocation(*s.TimeZone)
		c.must(err == nil && *s.TimeZone != "" && *s.TimeZone != "Local", at, "timeZone",
			"must be a time zone such as Europe/Paris")
	}
	oneOf(c, s.ConcurrencyPolicy, at, "concurrencyPolicy", "", batchv1.AllowConcurrent, batchv1.ForbidConcurrent,
		batchv1.ReplaceConcurrent)
	atLeast(c, s.StartingDeadlineSeconds, 0, at, "startingDeadlineSeconds")
	atLeast(c, s.SuccessfulJobsHistoryLimit, 0, at, "successfulJobsHistoryLimit")
	atLeast(c, s.FailedJobsHistoryLimit, 0, at, "failedJobsHistoryLimit")
	at = at.Child("jobTemplate", "spec")
	c.must(!ptr.Deref(s.JobTemplate.Spec.ManualSelector, false), at, "manualSelector", "is not allowed in a CronJob")
	c.job(at, &s.JobTemplate.Spec)
}
