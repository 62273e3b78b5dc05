package worker

import (
	"embed"
	"path"
	"strings"
)

// Sources returns an environment variable for each file in the folder `worker`:
// prefix, then the file's stem in capitals. That hands a worker's program to its
// interpreter with nothing on the disk or in process listings.
func Sources(prefix string, files embed.FS) []string {
	entries, _ := files.ReadDir("worker")
	variables := make([]string, len(entries))
	for i, entry := range entries {
		source, _ := files.ReadFile("worker/" + entry.Name())
		variables[i] = prefix + strings.ToUpper(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))) + "=" + string(source)
	}
	return variables
}
