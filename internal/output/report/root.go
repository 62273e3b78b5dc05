package report

import (
	"os"
	"path/filepath"
)

// repository is the folder from which GitHub and readers of SARIF resolve a path, or "" if there is none.
type repository string

// findRepository looks from the working directory up. A checkout in GitHub's workspace wins over its submodules.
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

// path returns a file's path from the root, or as it is if it lies outside.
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
