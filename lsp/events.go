package lsp

import (
	"slices"

	"go.lsp.dev/uri"
)

// announcement records the state of an open spec when events about it were last sent.
type announcement struct {
	document *document
	outcomes *outcomes
	standing []string
}

type uriParams struct {
	URI uri.URI `json:"uri,omitempty"`
}

type outcomesParams struct {
	URI     uri.URI  `json:"uri"`
	Results []result `json:"results"`
}

// announce sends the events for what has changed since it was last called.
func (s *server) announce(now *snapshot) {
	next := map[string]announcement{}
	for _, spec := range now.specs() {
		if a := spec.checked.Load(); a != nil {
			next[spec.file.Name] = s.announceSpec(now, spec, a)
		}
	}
	for name, last := range s.publisher.announced {
		if now.documents[name] != nil {
			continue
		}
		s.notify("zsdl/invariantsChanged", uriParams{last.document.uri})
		if len(last.standing) > 0 {
			s.notify("zsdl/outcomes", outcomesParams{URI: last.document.uri})
		}
	}
	s.publisher.announced = next
}

func (s *server) announceSpec(now *snapshot, spec *document, a *analysis) announcement {
	last, next := s.publisher.announced[a.file.Name], announcement{document: spec, outcomes: now.outcomes[a.file.Name]}
	if last.document != spec {
		s.notify("zsdl/invariantsChanged", uriParams{spec.uri})
	}
	standing := now.standing(a)
	for _, o := range standing {
		next.standing = append(next.standing, o.ID)
	}
	if last.outcomes != next.outcomes || !slices.Equal(last.standing, next.standing) {
		params, places := outcomesParams{URI: spec.uri}, now.places()
		for _, o := range standing {
			params.Results = append(params.Results, places.result(a, o))
		}
		s.notify("zsdl/outcomes", params)
	}
	return next
}
