package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// stdoutPath is the FILE that stands for standard output.
const stdoutPath = "-"

func isStdout(path string) bool { return path == stdoutPath || path == "/dev/stdout" }

// reportFile is a report that a flag asks for, unless path is "".
type reportFile struct {
	path  string
	write func(*report.Run, io.Writer) error
}

// prepareReports returns the reports that were asked for. It checks that each can be written and would not replace an
// input, so that a long run is not wasted.
func prepareReports(reports []reportFile, inputs []string) ([]reportFile, error) {
	reports = slices.DeleteFunc(reports, func(r reportFile) bool { return r.path == "" })
	for i, r := range reports {
		samePath := func(other string) bool {
			return filepath.Base(other) == filepath.Base(r.path) && project.Absolute(other) == project.Absolute(r.path)
		}
		info, err := os.Stat(r.path)
		switch {
		case err == nil && info.Mode()&os.ModeDevice != 0:
		case slices.ContainsFunc(reports[:i], func(other reportFile) bool { return samePath(other.path) }):
			return nil, fmt.Errorf("two reports would be written to %s", r.path)
		case err == nil && looksLikeSpec(r.path):
			return nil, fmt.Errorf("%s is a spec, and a report would replace it; give the report a name of its own", r.path)
		case err == nil && info.Mode().IsRegular() && slices.ContainsFunc(inputs, func(input string) bool { return isFile(info, input) }):
			return nil, fmt.Errorf("the run reads %s, and a report would replace it; give the report a name of its own", r.path)
		case err == nil && info.IsDir():
			return nil, fmt.Errorf("cannot write %s: it is a folder", r.path)
		case err == nil && slices.Contains(sourceExtensions, filepath.Ext(r.path)):
			return nil, fmt.Errorf("%s is source code, and a report would replace it; give the report a name of its own", r.path)
		case err != nil && slices.ContainsFunc(inputs, samePath):
			return nil, fmt.Errorf("the run uses %s, and a report would replace it; give the report a name of its own", r.path)
		case err != nil:
			if err := atomicfile.MakeFolder(filepath.Dir(r.path)); err != nil {
				return nil, err
			}
		}
	}
	return reports, nil
}

func isFile(info os.FileInfo, path string) bool {
	other, _ := os.Stat(path)
	return os.SameFile(info, other)
}

// inputsOf returns given, followed by the files that a run of the specs reads.
func inputsOf(specs []*project.Chosen, given ...string) []string {
	inputs := slices.Clone(given)
	for _, s := range specs {
		inputs = append(inputs, s.Inputs()...)
	}
	return inputs
}

// sourceExtensions end no report's name. They spare the files that a library turns out to load, which inputs cannot list.
var sourceExtensions = strings.Fields(`.py .pyi .pyd .js .cjs .mjs .ts .node .c .h .cc .cpp .so .dylib .dll .go .rs .java .rb .sh
	.star .toml .yaml .yml`)

// looksLikeSpec catches `--json-out *.zsdl`, where the flag takes the first spec.
func looksLikeSpec(path string) bool {
	return strings.HasSuffix(path, project.SourceExtension) || strings.HasSuffix(path, project.CompiledExtension)
}

// writeReports writes each report that it can.
func writeReports(a *app, run *report.Run, reports []reportFile) error {
	var errs []error
	for _, r := range reports {
		if isStdout(r.path) {
			errs = append(errs, r.write(run, a.stdout))
		} else {
			errs = append(errs, a.write(r.path, func(w io.Writer) error { return r.write(run, w) }))
		}
	}
	return errors.Join(errs...)
}
