package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Case is a new line for a table of the `outcome` kind. Empty fields are left out.
type Case struct {
	ID string
	// Function is needed only if the table names no function, or a different one.
	Function string
	// Args holds decoded values.
	Args   []value.Value
	Kwargs *value.Map
	// Params lists the function's parameter names. Where it can, the line gives each argument under its name.
	Params []string
	// Printed is what a function's printer made of Args, or nil.
	Printed   value.Value
	Outcome   outcome.Outcome
	Tolerance float64
	// Unspecified says why the standard leaves the outcome open.
	Unspecified string
	// Standard is the range of the standard's versions in which the outcome holds.
	Standard string
	Differs  []Difference
	Source   string
	Note     string
}

// Difference is the known different answer of one implementation.
type Difference struct {
	Implementation string
	Outcome        outcome.Outcome
}

// IsReserved reports whether key has a meaning of its own on a line, and so
// cannot name a parameter there.
func IsReserved(key string) bool {
	return key == "id" || kinds.Common.Field(key) != nil || kinds.Lookup("outcome").Field(key) != nil
}

// StableID returns an id that depends on the arguments alone, so that a case
// has the same one whenever it is found.
func StableID(prefix string, args []value.Value) string {
	sum := sha256.Sum256([]byte(JSON(value.List(args))))
	return prefix + "-" + hex.EncodeToString(sum[:4])
}

// Fields returns the line's fields in order, as decoded values.
func (c Case) Fields() *value.Map {
	fields := value.NewMap()
	setText := func(key, text string) {
		if text != "" {
			fields.Set(key, text)
		}
	}
	setText("id", c.ID)
	setText("function", c.Function)
	if len(c.Params) == len(c.Args) && len(c.Args) > 0 && !slices.ContainsFunc(c.Params, IsReserved) {
		for i, name := range c.Params {
			fields.Set(name, c.Args[i])
		}
	} else {
		fields.Set("args", value.List(c.Args))
	}
	if c.Kwargs != nil {
		fields.Set("kwargs", c.Kwargs)
	}
	if c.Printed != nil {
		fields.Set("printed", c.Printed)
	}
	if c.Outcome.Kind != "" {
		answer := c.Outcome.Field()
		fields.Set(answer.Key, answer.Value)
	}
	if c.Tolerance > 0 {
		fields.Set("tolerance", c.Tolerance)
	}
	setText("unspecified", c.Unspecified)
	setText("standard", c.Standard)
	if len(c.Differs) > 0 {
		fields.Set("differs", Differences(c.Differs))
	}
	setText("source", c.Source)
	setText("note", c.Note)
	return fields
}

// Differences returns the value of a `differs` field.
func Differences(all []Difference) *value.Map {
	differs := value.NewMap()
	for _, difference := range all {
		differs.Set(difference.Implementation, value.NewMap(difference.Outcome.Field()))
	}
	return differs
}
