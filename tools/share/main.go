// Command share writes what a package has besides its binaries: man pages,
// completions, the shell integration and the adapters to copy.
// Run it from the top of the repository:
//
//	go run ./tools/share PREFIX/share
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"ompkit/shell"
)

var programs = []string{"code", "omp-sessions", "omp-resolve", "omp-tail"}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: share DIR")
	}
	for name, text := range sharedFiles() {
		write(filepath.Join(os.Args[1], name), text)
	}
}

// sharedFiles returns the text of each file, by its path below share/.
func sharedFiles() map[string]string {
	files := map[string]string{"zsh/site-functions/_ompkit": shell.Completions("zsh")}
	for _, program := range programs {
		files["bash-completion/completions/"+program] = shell.Completions("bash")
		files["fish/vendor_completions.d/"+program+".fish"] = shell.Completions("fish")
	}
	for _, name := range shell.Names {
		files["ompkit/init."+name] = shell.Init(name)
	}
	adapters, _ := filepath.Glob("adapters/*.md")
	for _, path := range adapters {
		files["doc/ompkit/"+path] = read(path)
	}
	for document, page := range manPages {
		name, section, _ := strings.Cut(page, ".")
		files["man/man"+section+"/"+page] = roff(name, section, read("docs/"+document+".md"))
	}
	return files
}

func write(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		log.Fatal(err)
	}
}

func read(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return string(text)
}
