package hash_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/pkg/hash"
)

// An operator can put the same config-hash on a pod template as render does.
func ExampleConfig() {
	share := hash.ConfigMap(map[string][]byte{"LOG_LEVEL": []byte("info"), "WORKERS": []byte("4")})
	fmt.Println(hash.Config(share))
	// Output: sha256:605010e2a24bfc4bb54ed3e2495e5afa7561d922d9856abd6f23cb7959b955be
}

func ExampleContent() {
	digest, err := hash.Content(&corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: "a"},
		Data:       map[string]string{"a": "1"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(digest)
	// Output: sha256:d0ec102228d63699f623035228f2e07688e7b71d964e546b2af66b15295bba00
}
