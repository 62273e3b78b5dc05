package checker

import (
	"path/filepath"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

// model reports the mistakes in the model that `backend` names, without running it. They do not stop the spec from
// running, because other implementations replay the cases without the model, and the model's own driver refuses a bad
// one. The model of a compiled spec is not checked, since the two files are often kept apart.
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
