package fn_test

import (
	"fmt"
	"log"

	"render.gitops.dev/render/pkg/fn"
)

const database = `
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: db, namespace: shop}
spec:
  type: StatefulSet
  runLevel: 40
  image: postgres:17
  storage:
    data: {mountPath: /data, size: %s}
`

func ExampleRender() {
	result, err := fn.Render(fn.Parse("db.yaml", fmt.Appendf(nil, database, "10Gi")), fn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	files, err := result.Files(fn.FileOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range files {
		fmt.Println(f.Name)
	}
	// Output:
	// 0000_40_db_02_serviceaccount.yaml
	// 0000_40_db_04_service_db-headless.yaml
	// 0000_40_db_05_statefulset.yaml
	// kustomization.yaml
}

func ExampleSettle() {
	running, err := fn.Settle(fn.Parse("db.yaml", fmt.Appendf(nil, database, "10Gi")), fn.Options{}, fn.SettleOptions{})
	if err != nil {
		log.Fatal(err)
	}
	resized, err := fn.Render(fn.Parse("db.yaml", fmt.Appendf(nil, database, "20Gi")), fn.Options{Lock: running.Lock})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range resized.Objects {
		if o.IsArmed() {
			fmt.Println(o.ID, "-", o.Annotation("render.gitops.dev/replace-force"))
		}
	}
	// Output: StatefulSet shop/db - volumeClaimTemplates[data] storage 10Gi -> 20Gi
}

func ExampleDiff() {
	const claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {}}`
	changes, err := fn.Diff(fn.Parse("old.yaml", []byte(claim)), fn.Parse("new.yaml", nil))
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Println(change.Verdict, change.Kind, change.Name)
	}
	// Output: data-loss PersistentVolumeClaim data
}
