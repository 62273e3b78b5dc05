package runtime

import (
	"context"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Outline describes what a route leads to, and calls nothing on the way. It returns nil where that cannot be told.
func (s *Session) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	return s.library.Outline(ctx, route)
}

// Names lists the library's public names, with their whole documentation if withDocs is set. It returns nil if the
// backend cannot list them. The search, `coverage` and `strength` all go by this list.
func (s *Session) Names(ctx context.Context, withDocs bool) ([]outline.Name, error) {
	names := outline.Public(func(route outline.Route) *outline.Outline {
		found, _ := s.Outline(ctx, route) // A name that cannot be described is still listed.
		return found
	}, s.target.Library.Name, withDocs)
	return names, ctx.Err()
}
