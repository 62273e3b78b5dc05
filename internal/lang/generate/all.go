package generate

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// All returns every input of a space once, the plainest first. It returns false if the types allow more than limit,
// counting those that `requires` then rules out. A mapping comes in only one order of its keys.
func All(space types.Space, limit int) (inputs []Args, ok bool) {
	for _, count := range space.Arities() {
		rows, isWhole := (&types.Type{Kind: types.Tuple, Fields: required(space.Params[:count])}).List(limit - len(inputs))
		if !isWhole {
			return nil, false
		}
		for _, row := range rows {
			inputs = append(inputs, row.(value.Tuple))
		}
	}
	return slices.DeleteFunc(inputs, func(args Args) bool { return !space.Contains(args) }), true
}

func required(params []types.Field) []types.Field {
	params = slices.Clone(params)
	for i := range params {
		params[i].Optional = false
	}
	return params
}
