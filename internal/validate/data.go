package validate

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// dataKeys checks one map of a ConfigMap or Secret, and returns its size.
func dataKeys[V string | []byte](c *checker, name string, data map[string]V) (size int) {
	for key, value := range data {
		if size += len(value); len(dataKey.problems(key)) > 0 {
			c.is(dataKey, key, field.NewPath(name).Key(key), "")
		}
	}
	return size
}

const tooLarge = "must be at most 1 MiB in all"

func (c *checker) configMap(o *corev1.ConfigMap) {
	c.must(dataKeys(c, "data", o.Data)+dataKeys(c, "binaryData", o.BinaryData) <= corev1.MaxSecretSize, nil, "data", tooLarge)
	for key := range o.BinaryData {
		_, twice := o.Data[key]
		c.must(!twice, field.NewPath("binaryData").Key(key), "", "is also a key of data")
	}
}

var secretKeys = map[corev1.SecretType][]string{
	corev1.SecretTypeTLS:              {corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
	corev1.SecretTypeSSHAuth:          {corev1.SSHAuthPrivateKey},
	corev1.SecretTypeDockercfg:        {corev1.DockerConfigKey},
	corev1.SecretTypeDockerConfigJson: {corev1.DockerConfigJsonKey},
}

func (c *checker) secret(o *corev1.Secret) {
	data := maps.Collect(maps.All(o.Data))
	for key, value := range o.StringData {
		data[key] = []byte(value)
	}
	c.must(dataKeys(c, "data", data) <= corev1.MaxSecretSize, nil, "data", tooLarge)
	for _, key := range secretKeys[o.Type] {
		at := field.NewPath("data").Key(key)
		value, present := data[key]
		if c.must(present, at, "", "is required for type "+string(o.Type)) && key[0] == '.' {
			c.must(json.Valid(value), at, "", "must be JSON")
		}
	}
	if o.Type == corev1.SecretTypeServiceAccountToken {
		c.required(o.Annotations[corev1.ServiceAccountNameKey] != "", metadataPath.Child("annotations").Key(corev1.ServiceAccountNameKey), "")
	}
}
