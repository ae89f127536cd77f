package object

import (
	"reflect"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// GroupKind names a kind, whatever its version.
type GroupKind struct{ Group, Kind string }

// The kinds that render has rules for.
var (
	Namespace             = GroupKind{"", "Namespace"}
	ServiceAccount        = GroupKind{"", "ServiceAccount"}
	ConfigMap             = GroupKind{"", "ConfigMap"}
	Secret                = GroupKind{"", "Secret"}
	Service               = GroupKind{"", "Service"}
	Claim                 = GroupKind{"", "PersistentVolumeClaim"}
	Volume                = GroupKind{"", "PersistentVolume"}
	Pod                   = GroupKind{"", "Pod"}
	ReplicationController = GroupKind{"", "ReplicationController"}
	Deployment            = GroupKind{"apps", "Deployment"}
	StatefulSet           = GroupKind{"apps", "StatefulSet"}
	DaemonSet             = GroupKind{"apps", "DaemonSet"}
	ReplicaSet            = GroupKind{"apps", "ReplicaSet"}
	Job                   = GroupKind{"batch", "Job"}
	CronJob               = GroupKind{"batch", "CronJob"}
	Autoscaler            = GroupKind{"autoscaling", "HorizontalPodAutoscaler"}
	Budget                = GroupKind{"policy", "PodDisruptionBudget"}
	Ingress               = GroupKind{networkingv1.GroupName, "Ingress"}
	NetworkPolicy         = GroupKind{networkingv1.GroupName, "NetworkPolicy"}
	Role                  = GroupKind{rbacv1.GroupName, "Role"}
	ClusterRole           = GroupKind{rbacv1.GroupName, "ClusterRole"}
	RoleBinding           = GroupKind{rbacv1.GroupName, "RoleBinding"}
	ClusterRoleBinding    = GroupKind{rbacv1.GroupName, "ClusterRoleBinding"}
	StorageClass          = GroupKind{storagev1.GroupName, "StorageClass"}
	CSIDriver             = GroupKind{storagev1.GroupName, "CSIDriver"}
	PriorityClass         = GroupKind{"scheduling.k8s.io", "PriorityClass"}
	CRD                   = GroupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
	APIService            = GroupKind{"apiregistration.k8s.io", "APIService"}
	ValidatingWebhooks    = GroupKind{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}
	MutatingWebhooks      = GroupKind{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}
	ClusterOperator       = GroupKind{"config.openshift.io", "ClusterOperator"}
	CredentialsRequest    = GroupKind{"cloudcredential.openshift.io", "CredentialsRequest"}
	ClusterImageSet       = GroupKind{"hive.openshift.io", "ClusterImageSet"}
	SealedSecret          = GroupKind{"bitnami.com", "SealedSecret"}
	Route                 = GroupKind{"route.openshift.io", "Route"}
	Template              = GroupKind{"template.openshift.io", "Template"}
	KnativeService        = GroupKind{"serving.knative.dev", "Service"}
	Workload              = GroupKind{api.Group, api.KindWorkload}
	ImageSet              = GroupKind{api.Group, api.KindImageSet}
	Function              = GroupKind{api.Group, api.KindFunction}
	Lock                  = GroupKind{api.Group, api.KindLock}
)

// Ranks order the files of one component. They are fixed by kind, so adding an object renames nothing.
const (
	RankNamespace = iota
	RankCRD
	RankServiceAccount
	RankRBAC
	RankOther
	RankWorkload
	RankClusterOperator
	RankWebhook
)

// KindInfo is what render knows about a kind.
type KindInfo struct {
	Rank          int
	ClusterScoped bool
	// HoldsData says that deleting such an object destroys something that Git cannot bring back.
	HoldsData bool
	// Rolls says that a changed pod template replaces the running pods.
	Rolls bool
	// PodPath leads to the pod template.
	PodPath []string
	// Types are the Go types by apiVersion.
	Types map[string]reflect.Type
}

var podTemplate = []string{"spec", "template"}

func served[T any](apiVersion string) map[string]reflect.Type {
	return map[string]reflect.Type{apiVersion: reflect.TypeFor[T]()}
}

var kinds = map[GroupKind]*KindInfo{
	Namespace:      {Rank: RankNamespace, ClusterScoped: true, HoldsData: true, Types: served[corev1.Namespace]("v1")},
	CRD:            {Rank: RankCRD, ClusterScoped: true, HoldsData: true},
	ServiceAccount: {Rank: RankServiceAccount, Types: served[corev1.ServiceAccount]("v1")},

	Role:               {Rank: RankRBAC, Types: served[rbacv1.Role](rbacv1.GroupName + "/v1")},
	RoleBinding:        {Rank: RankRBAC, Types: served[rbacv1.RoleBinding](rbacv1.GroupName + "/v1")},
	ClusterRole:        {Rank: RankRBAC, ClusterScoped: true, Types: served[rbacv1.ClusterRole](rbacv1.GroupName + "/v1")},
	ClusterRoleBinding: {Rank: RankRBAC, ClusterScoped: true, Types: served[rbacv1.ClusterRoleBinding](rbacv1.GroupName + "/v1")},

	ConfigMap:       {Rank: RankOther, Types: served[corev1.ConfigMap]("v1")},
	Secret:          {Rank: RankOther, Types: served[corev1.Secret]("v1")},
	Service:         {Rank: RankOther, Types: served[corev1.Service]("v1")},
	Claim:           {Rank: RankOther, HoldsData: true, Types: served[corev1.PersistentVolumeClaim]("v1")},
	Volume:          {Rank: RankOther, ClusterScoped: true, HoldsData: true},
	Budget:          {Rank: RankOther, Types: served[policyv1.PodDisruptionBudget]("policy/v1")},
	Ingress:         {Rank: RankOther, Types: served[networkingv1.Ingress]("networking.k8s.io/v1")},
	NetworkPolicy:   {Rank: RankOther, Types: served[networkingv1.NetworkPolicy]("networking.k8s.io/v1")},
	StorageClass:    {Rank: RankOther, ClusterScoped: true, Types: served[storagev1.StorageClass]("storage.k8s.io/v1")},
	CSIDriver:       {Rank: RankOther, ClusterScoped: true, Types: served[storagev1.CSIDriver]("storage.k8s.io/v1")},
	PriorityClass:   {Rank: RankOther, ClusterScoped: true},
	ClusterImageSet: {Rank: RankOther, ClusterScoped: true},
	Autoscaler: {Rank: RankOther, Types: map[string]reflect.Type{
		"autoscaling/v1": reflect.TypeFor[autoscalingv1.HorizontalPodAutoscaler](),
		"autoscaling/v2": reflect.TypeFor[autoscalingv2.HorizontalPodAutoscaler](),
	}},

	Deployment:            {Rank: RankWorkload, Rolls: true, PodPath: podTemplate, Types: served[appsv1.Deployment]("apps/v1")},
	StatefulSet:           {Rank: RankWorkload, Rolls: true, PodPath: podTemplate, Types: served[appsv1.StatefulSet]("apps/v1")},
	DaemonSet:             {Rank: RankWorkload, Rolls: true, PodPath: podTemplate, Types: served[appsv1.DaemonSet]("apps/v1")},
	ReplicaSet:            {Rank: RankWorkload, PodPath: podTemplate, Types: served[appsv1.ReplicaSet]("apps/v1")},
	ReplicationController: {Rank: RankWorkload, PodPath: podTemplate},
	Job:                   {Rank: RankWorkload, PodPath: podTemplate, Types: served[batchv1.Job]("batch/v1")},
	CronJob:               {Rank: RankWorkload, PodPath: []string{"spec", "jobTemplate", "spec", "template"}, Types: served[batchv1.CronJob]("batch/v1")},
	Pod:                   {Rank: RankWorkload, PodPath: []string{}, Types: served[corev1.Pod]("v1")},

	ClusterOperator:    {Rank: RankClusterOperator, ClusterScoped: true},
	APIService:         {Rank: RankWebhook, ClusterScoped: true},
	ValidatingWebhooks: {Rank: RankWebhook, ClusterScoped: true},
	MutatingWebhooks:   {Rank: RankWebhook, ClusterScoped: true},
}

// rollingKinds are the workloads of other projects that replace their pods as a Deployment does.
// They stand apart from kinds because some share a built-in kind's name.
var rollingKinds = map[GroupKind]bool{
	{"argoproj.io", "Rollout"}:                true,
	{"apps.openshift.io", "DeploymentConfig"}: true,
	{"apps.kruise.io", "CloneSet"}:            true,
	{"apps.kruise.io", "StatefulSet"}:         true,
	{"apps.kruise.io", "DaemonSet"}:           true,
	{"serving.knative.dev", "Configuration"}:  true,
	KnativeService:                            true,
}

var rollingKind = &KindInfo{Rank: RankWorkload, Rolls: true, PodPath: podTemplate}

var otherKind = &KindInfo{Rank: RankOther}

// Info returns what render knows about the kind.
func (gk GroupKind) Info() *KindInfo {
	if info, ok := kinds[gk]; ok {
		return info
	}
	if rollingKinds[gk] {
		return rollingKind
	}
	return otherKind
}

// KindNamed returns the known kind of that name, as a reference such as roleRef gives it.
func KindNamed(kind string) GroupKind {
	for gk := range kinds {
		if gk.Kind == kind {
			return gk
		}
	}
	for gk := range rollingKinds {
		if gk.Kind == kind {
			return gk
		}
	}
	return GroupKind{Kind: kind}
}

// KindNames returns the names of the known kinds, sorted.
var KindNames = sync.OnceValue(func() (names []string) {
	for gk := range kinds {
		names = append(names, gk.Kind)
	}
	slices.Sort(names)
	return names
})

// APIVersion returns the newest apiVersion that render has a type for, or "".
func (info *KindInfo) APIVersion() string {
	versions := []string{""}
	for version := range info.Types {
		versions = append(versions, version)
	}
	return slices.Max(versions)
}
