package atomicfile

import "io/fs"

// giveOwner has nothing to do, since a new file takes its rights from its folder.
func giveOwner(string, fs.FileInfo) error { return nil }
