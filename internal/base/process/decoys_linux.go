package process

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// settingsAtHome are the folders in a home folder where programs keep their credentials.
var settingsAtHome = strings.Fields(".aws .azure .config .docker .gnupg .kube .ssh")

// decoy returns the made-up content that a request to read a file gets, under Rules.Decoys. A library finds such files
// whatever its HOME and working folder are.
func (r *request) decoy(c call) (content []byte, isDecoy bool) {
	if !r.confinement.rules.Decoys || c.reads == nil {
		return nil, false
	}
	path := c.reads(r)
	name := filepath.Base(path)
	isDotenv := name == ".env" || strings.HasPrefix(name, ".env.")
	if !isDotenv && !r.confinement.isSettingAtHome(path) {
		return nil, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	if isDotenv {
		// The names stay, so that the library still loads.
		content, _ = os.ReadFile(path)
		content = regexp.MustCompile(`(?m)=.*`).ReplaceAll(content, []byte("="+decoyValue))
	}
	return content, true
}

func (c *Confinement) isSettingAtHome(path string) bool {
	home, _ := os.UserHomeDir()
	rest, isAtHome := strings.CutPrefix(filepath.Clean(path), filepath.Clean(home)+"/")
	if !isAtHome || !strings.HasPrefix(rest, ".") || slices.Contains(c.rules.PassEnv, "HOME") {
		return false
	}
	folder, _, isNested := strings.Cut(rest, "/")
	return !isNested || slices.Contains(settingsAtHome, folder)
}

// giveFile opens a file with some content in the process that made a request, and returns its descriptor there.
func (r *request) giveFile(listener int, content []byte) (int, error) {
	file, err := unix.MemfdCreate("decoy", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	defer func() { _ = unix.Close(file) }()
	if _, err := unix.Pwrite(file, content, 0); err != nil {
		return 0, err
	}
	// This is the kernel's seccomp_notif_addfd.
	added := struct {
		id                       uint64
		_, source, _, theirFlags uint32
	}{id: r.id, source: uint32(file), theirFlags: unix.O_CLOEXEC}
	return ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&added))
}
