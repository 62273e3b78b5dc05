package introspect

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// modelOutline returns the outline of a spec's model or of one of its functions, or nil. It runs nothing.
func modelOutline(ref Ref, specFile *source.File, read func(path string) (*source.File, error)) *outline.Outline {
	file, err := read(model.Path(specFile, ref.Name))
	if err != nil {
		return nil
	}
	parsed, _ := model.Parse(file, func(name string) (*source.File, error) { return read(model.Path(file, name)) })
	if parsed == nil {
		return nil
	}
	found := parsed.Outline(ref.Route)
	if found != nil && found.Kind == outline.Module {
		found.Name = ref.Name
	}
	return found
}
