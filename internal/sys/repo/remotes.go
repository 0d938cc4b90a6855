package repo

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"
)

// Remotes returns a mark for each remote of a place's repository. Clones on two machines have a mark in common.
// A mark is a hash, since a remote's address may have a token in it.
func (l *Locator) Remotes(place *Place) (marks []string) {
	if place.GitDir == "" {
		return nil
	}
	const maxConfig = 1 << 20
	text, _ := l.ReadText(filepath.Join(place.GitDir, "config"), maxConfig) // A missing file names no remote.
	note := func(section, _, key, value string, _ bool) error {
		if name := remoteName(value); name != "" && strings.EqualFold(section+"."+key, "remote.url") {
			marks = append(marks, fmt.Sprintf("%x", sha256.Sum256([]byte(name))))
		}
		return nil
	}
	_ = gcfg.ReadWithCallback(strings.NewReader(text), note) // The remotes ahead of a fault still count.
	return marks
}

// remoteName returns the host and the path in an address, which are the same over ssh and https.
// It returns "" for a directory, which would be another one on another machine.
func remoteName(address string) string {
	if host, path, hasHost := strings.Cut(address, ":"); hasHost && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	path := strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
	return strings.ToLower(parsed.Hostname() + "/" + path)
}
