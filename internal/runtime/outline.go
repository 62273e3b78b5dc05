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

// Names lists the library's public names. It is nil where the backend cannot tell them.
func (s *Session) Names(ctx context.Context) ([]outline.Name, error) {
	names := outline.Public(func(route outline.Route) *outline.Outline {
		found, _ := s.Outline(ctx, route) // A name that cannot be described is still listed.
		return found
	}, s.target.Library.Name)
	return names, ctx.Err()
}
