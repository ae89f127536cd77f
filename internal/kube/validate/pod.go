package validate

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) template(at *field.Path, t *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	c.labelsAndAnnotations(at.Child("metadata"), t.Labels, t.Annotations)
	c.podAnnotations(at.Child("metadata", "annotations"), t.Annotations, &t.Spec)
	c.pod(at.Child("spec"), &t.Spec, claims)
}

// podAnnotations checks the annotations that the server gives a meaning.
func (c *checker) podAnnotations(at *field.Path, annotations map[string]string, p *corev1.PodSpec) {
	isProfile := func(value string, names ...string) bool {
		return strings.HasPrefix(value, "localhost/") ||
			slices.Contains(append(names, "runtime/default", "unconfined"), value)
	}
	for key, value := range annotations {
		switch name, forAppArmor := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/"); {
		case forAppArmor:
			c.must(slices.ContainsFunc(slices.Concat(p.Containers, p.InitContainers), func(k corev1.Container) bool {
				return k.Name == name
			}), at.Key(key), "", "names no container of the pod")
			c.must(isProfile(value, ""), at.Key(key), "", "must be runtime/default, unconfined or localhost/NAME")
		case strings.Contains(key, "seccomp.security.alpha.kubernetes.io/"):
			c.must(isProfile(value, "docker/default"), at.Key(key), "", "must be runtime/default, unconfined or localhost/NAME")
		case key == corev1.PodDeletionCost:
			cost, err := strconv.ParseInt(value, 10, 32)
			c.must(err == nil && (cost < 0 || strconv.FormatInt(cost, 10) == value), at.Key(key), "", "must be a whole number")
		}
	}
}

// podScope is what the containers of one pod are checked against.
type podScope struct {
	*corev1.PodSpec
	volumes, names, hostPorts map[string]bool
}

func (c *checker) pod(at *field.Path, p *corev1.PodSpec, claims []corev1.PersistentVolumeClaim) {
	scope := podScope{p, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for i := range p.Volumes {
		if slices.ContainsFunc(claims, func(claim corev1.PersistentVolumeClaim) bool {
			return claim.Name == p.Volumes[i].Name
		}) {
			continue // a claim template takes the place of a volume of its name
		}
		at := at.Child("volumes").Index(i)
		unique(c, scope.volumes, p.Volumes[i].Name, at, "name")
		c.volume(at, &p.Volumes[i])
	}
	for i := range claims {
		c.requireFormat(dnsLabel, claims[i].Name, field.NewPath("spec", "volumeClaimTemplates").Index(i), "metadata.name")
		scope.volumes[claims[i].Name] = true
	}
	c.required(len(p.Containers) > 0, at, "containers")
	for i := range p.Containers {
		c.container(at.Child("containers").Index(i), &p.Containers[i], scope, false)
	}
	for i := range p.InitContainers {
		clear(scope.hostPorts) // they run one at a time
		c.container(at.Child("initContainers").Index(i), &p.InitContainers[i], scope, true)
	}
	c.must(len(p.EphemeralContainers) == 0, at, "ephemeralContainers", "cannot be set in a manifest")
	oneOf(c, p.RestartPolicy, at, "restartPolicy", "", corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure,
		corev1.RestartPolicyNever)
	oneOfIfPresent(c, p.PreemptionPolicy, at, "preemptionPolicy", corev1.PreemptLowerPriority, corev1.PreemptNever)
	within(c, p.ActiveDeadlineSeconds, 1, math.MaxInt32, at, "activeDeadlineSeconds")
	c.optional(dnsSubdomain, cmp.Or(p.ServiceAccountName, p.DeprecatedServiceAccount), at, "serviceAccountName")
	c.optional(dnsSubdomain, p.NodeName, at, "nodeName")
	c.optional(dnsSubdomain, p.PriorityClassName, at, "priorityClassName")
	c.optional(dnsLabel, p.Hostname, at, "hostname")
	c.optional(dnsLabel, p.Subdomain, at, "subdomain")
	if p.RuntimeClassName != nil {
		c.requireFormat(dnsSubdomain, *p.RuntimeClassName, at, "runtimeClassName")
	}
	if p.OS != nil {
		oneOf(c, p.OS.Name, at, "os.name", corev1.Linux, corev1.Windows)
	}
	for i, gate := range p.ReadinessGates {
		c.requireFormat(labelKey, string(gate.ConditionType), at.Child("readinessGates").Index(i), "conditionType")
	}
	c.must(!p.HostPID || !ptr.Deref(p.ShareProcessNamespace, false), at, "shareProcessNamespace", "cannot go with hostPID")
	c.must(ptr.Deref(p.HostUsers, true) || (!p.HostNetwork && !p.HostPID && !p.HostIPC), at, "hostUsers",
		"cannot be false with hostNetwork, hostPID or hostIPC")
	gates := map[string]bool{}
	for i, gate := range p.SchedulingGates {
		c.requireFormat(labelKey, gate.Name, at.Child("schedulingGates").Index(i), "name")
		unique(c, gates, gate.Name, at.Child("schedulingGates").Index(i), "name")
	}
	c.podResources(at, p)
	c.podSecurity(at.Child("securityContext"), p)
	c.dns(at, p)
	c.scheduling(at, p)
}

func (c *checker) dns(at *field.Path, p *corev1.PodSpec) {
	oneOf(c, p.DNSPolicy, at, "dnsPolicy", "", corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet,
		corev1.DNSDefault, corev1.DNSNone)
	config := ptr.Deref(p.DNSConfig, corev1.PodDNSConfig{})
	c.must(p.DNSPolicy != corev1.DNSNone || len(config.Nameservers) > 0, at, "dnsConfig.nameservers",
		"is required with dnsPolicy None")
	c.must(len(config.Nameservers) <= 3, at, "dnsConfig.nameservers", "must have at most 3 entries")
	c.must(len(config.Searches) <= 32, at, "dnsConfig.searches", "must have at most 32 entries")
	for _, server := range config.Nameservers {
		c.ip(server, at.Child("dnsConfig", "nameservers"))
	}
	for _, search := range config.Searches {
		if search != "." {
			c.requireFormat(dnsSubdomain, strings.ReplaceAll(strings.TrimSuffix(search, "."), "_", "x"), at,
				"dnsConfig.searches")
		}
	}
	for _, option := range config.Options {
		c.required(option.Name != "", at, "dnsConfig.options.name")
	}
	for i, alias := range p.HostAliases {
		at := at.Child("hostAliases").Index(i)
		c.ip(alias.IP, at.Child("ip"))
		for _, host := range alias.Hostnames {
			c.requireFormat(dnsSubdomain, host, at, "hostnames")
		}
	}
}

func (c *checker) ip(value string, at *field.Path) {
	c.addFieldErrors(validation.IsValidIPForLegacyField(at, value, false, nil))
}
