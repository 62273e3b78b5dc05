package runtime

import (
	"context"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Outline describes what a route leads to, and calls nothing on the way. It is nil where
// that cannot be told. It serves zsdl's own tools: the types are not a stable API.
func (s *Session) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	library, can := s.library.(interface {
		Outline(context.Context, outline.Route) (*outline.Outline, error)
	})
	if !can {
		return nil, nil
	}
	return library.Outline(ctx, route)
}
