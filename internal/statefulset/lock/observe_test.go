package lock_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/kube"
	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/internal/statefulset/lock"
)

func size(text string) *resource.Quantity { return new(resource.MustParse(text)) }

func TestWhatLiveClaimsSayOfTheirTemplate(t *testing.T) {
	const fast = "storageClassName: fast, accessModes: [ReadWriteOnce]"
	claim := func(name, fields, size string) *kube.Object {
		objects, problems := kube.Parse("live.yaml", []byte(Manifest("v1", "PersistentVolumeClaim", name,
			"spec: {"+fields+", resources: {requests: {storage: "+size+"}}}")))
		if problems != nil {
			t.Fatal(problems)
		}
		return objects[0]
	}
	template := claim("data", fast, "10Gi").Node
	expanding := lock.Claim{GrownTo: size("30Gi"), Growing: true}
	cases := map[string]struct {
		was, want     lock.Claim
		fields, sizes string
	}{
		"as the template":     {lock.Claim{Lagging: true}, lock.Claim{}, fast, "10Gi 10Gi"},
		"none listed":         {expanding, expanding, fast, ""},
		"one lags":            {lock.Claim{}, lock.Claim{Lagging: true, Count: 2}, fast, "10Gi 5Gi 10Gi"},
		"grown by hand":       {lock.Claim{}, lock.Claim{Largest: size("20Gi")}, fast, "10Gi 20Gi"},
		"all have expanded":   {expanding, lock.Claim{GrownTo: size("30Gi")}, fast, "30Gi 30Gi"},
		"some have expanded":  {expanding, expanding, fast, "30Gi 10Gi"},
		"past the expansion":  {expanding, lock.Claim{GrownTo: size("30Gi"), Largest: size("40Gi")}, fast, "30Gi 40Gi"},
		"another class":       {lock.Claim{}, lock.Claim{Mixed: true}, strings.Replace(fast, "fast", "slow", 1), "10Gi"},
		"another access mode": {lock.Claim{}, lock.Claim{Mixed: true}, strings.Replace(fast, "Once", "Many", 1), "10Gi"},
		"a confirmation":      {lock.Claim{Abandoned: true}, lock.Claim{Abandoned: true}, fast, "10Gi"},
	}
	const firstOrdinal = 3
	for name, c := range cases {
		var live []*kube.Object
		for i, size := range strings.Fields(c.sizes) {
			live = append(live, claim(fmt.Sprint("data-db-", firstOrdinal+i), c.fields, size))
		}
		entry := &lock.Entry{Claims: map[string]lock.Claim{"data": c.was}}
		entry.ObserveClaims(template, live, firstOrdinal)
		if !equality.Semantic.DeepEqual(entry.Claims["data"], c.want) {
			t.Errorf("%s: got %+v, want %+v", name, entry.Claims["data"], c.want)
		}
	}
}
