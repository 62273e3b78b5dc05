package worker

import (
	"embed"
	"path"
	"strings"
)

// Sources returns one environment variable for each file in the folder `worker`, named prefix plus the file's stem in
// capitals. Passing a worker's code this way writes nothing to disk and keeps it out of process listings.
func Sources(prefix string, files embed.FS) []string {
	entries, _ := files.ReadDir("worker")
	variables := make([]string, len(entries))
	for i, entry := range entries {
		source, _ := files.ReadFile("worker/" + entry.Name())
		variables[i] = prefix + strings.ToUpper(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))) + "=" + string(source)
	}
	return variables
}
