package report

import (
	"os"
	"path/filepath"
)

// repository is the folder against which GitHub and SARIF readers resolve paths, or "" if there is none.
type repository string

// findRepository searches upwards from the working directory. A checkout at GitHub's workspace takes precedence over a
// submodule in it.
func findRepository() (found repository) {
	workspace, _ := os.Stat(os.Getenv("GITHUB_WORKSPACE"))
	folder, err := os.Getwd()
	for ; err == nil; folder = filepath.Dir(folder) {
		here, _ := os.Stat(folder)
		git, _ := os.Stat(filepath.Join(folder, ".git"))
		isWorkspace := os.SameFile(here, workspace)
		if git != nil && isWorkspace || found == "" && (git != nil || isWorkspace) {
			found = repository(folder)
		}
		if isWorkspace || folder == filepath.Dir(folder) {
			break
		}
	}
	return found
}

// path returns a file's path relative to the repository, or unchanged if it is outside.
func (r repository) path(file string) string {
	absolute, err := filepath.Abs(file)
	if err == nil && r != "" {
		relative, err := filepath.Rel(string(r), absolute)
		if err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return filepath.Clean(file)
}
