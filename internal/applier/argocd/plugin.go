package argocd

import (
	"encoding/json"
	"fmt"
	"maps"
)

// AddPluginImages adds to images those that an Argo CD Application gives its plugin, in ARGOCD_APP_PARAMETERS.
func AddPluginImages(images map[string]string, parametersJSON string) error {
	if parametersJSON == "" {
		return nil
	}
	var parameters []struct {
		Name   string            `json:"name"`
		String *string           `json:"string"`
		Array  []string          `json:"array"`
		Map    map[string]string `json:"map"`
	}
	if err := json.Unmarshal([]byte(parametersJSON), &parameters); err != nil {
		return fmt.Errorf("ARGOCD_APP_PARAMETERS is not Argo CD's JSON: %w", err)
	}
	for _, p := range parameters {
		if p.Name != "images" || p.String != nil || p.Array != nil {
			return fmt.Errorf("the Application has the plugin parameter %q; render takes only images, "+
				"a map of names to references", p.Name)
		}
		maps.Copy(images, p.Map)
	}
	return nil
}
