package checker

import (
	"path/filepath"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

// model reports the mistakes of the model that a `backend` names, and runs none
// of it. They are not the spec's problems: other implementations replay the
// cases without the model, and its own driver refuses a bad one. A compiled spec
// is often far from its model, which is then not looked for.
func (c *checker) model(backend entry, name string) {
	if c.tree == nil {
		return
	}
	problems := c.problems
	defer func() { c.problems = problems }()

	file, err := c.read(name)
	if err != nil {
		c.reportf(codes.BadModel, backend.place(), "cannot read the model: %v", err)
		return
	}
	_, diagnostics := model.Parse(file, func(loaded string) (*source.File, error) { return c.read(filepath.Join(filepath.Dir(name), loaded)) })
	for _, d := range diagnostics {
		c.report(d)
	}
}
