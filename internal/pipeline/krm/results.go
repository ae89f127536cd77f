package krm

import (
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/yamltree"
)

// result is an entry of a ResourceList's results, as the KRM functions specification has it.
type result struct {
	Message     string            `json:"message"`
	Severity    string            `json:"severity"`
	ResourceRef diag.ResourceRef  `json:"resourceRef"`
	Field       path              `json:"field"`
	File        path              `json:"file"`
	Tags        map[string]string `json:"tags"`
}

type path struct {
	Path string `json:"path"`
}

func resultsOf(problems diag.List) (results []*yamltree.Node) {
	for _, p := range problems {
		r := result{
			Message:     p.Message,
			Severity:    "error",
			ResourceRef: p.Ref,
			Field:       path{p.Field},
			File:        path{p.File},
			Tags:        map[string]string{"code": string(p.Code)},
		}
		if p.Warning {
			r.Severity = "warning"
		}
		results = append(results, yamltree.Encode(&r))
	}
	return results
}
