//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// alwaysHidden are where a machine keeps programs' settings and sources under /usr.
var alwaysHidden = []string{"/usr/local/etc", "/usr/src"}

// mounts returns bubblewrap's arguments for a file system in which only /tmp can be written.
// It has no /proc and no /dev, where the root user would own the machine's own files.
func mounts(hidden []string) []string {
	var args, shown []string
	for _, path := range []string{"/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"} {
		if target, err := os.Readlink(path); err == nil {
			args = append(args, "--symlink", target, path)
		} else {
			args, shown = append(args, "--ro-bind-try", path, path), append(shown, path)
		}
	}
	var covered []string
	for _, folder := range realPaths(slices.Concat(alwaysHidden, hidden)) {
		if liesIn(folder, shown) && !liesIn(folder, covered) {
			args, covered = append(args, "--tmpfs", folder, "--remount-ro", folder), append(covered, folder)
		}
	}
	return append(args, "--size", strconv.Itoa(scratchSize), "--tmpfs", "/tmp", "--remount-ro", "/", "--chdir", "/tmp")
}

// realPaths resolves those of the paths that exist, and puts each after its parents.
func realPaths(paths []string) (resolved []string) {
	for _, path := range paths {
		absolute, _ := filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(absolute); err == nil {
			resolved = append(resolved, target)
		}
	}
	slices.Sort(resolved)
	return resolved
}

func liesIn(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}
