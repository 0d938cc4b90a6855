package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// forTheRepository are the documents that are of no use once ompkit is installed.
var forTheRepository = []string{"contributing", "install", "performance"}

func TestEachDocumentBecomesAManPageWithAllItsFlags(t *testing.T) {
	t.Chdir("../..")
	files := sharedFiles()
	paths, _ := filepath.Glob("docs/*.md")
	for _, path := range paths {
		document := strings.TrimSuffix(filepath.Base(path), ".md")
		if slices.Contains(forTheRepository, document) {
			continue
		}
		page := manPages[document]
		_, section, _ := strings.Cut(page, ".")
		text := files["man/man"+section+"/"+page]
		if text == "" {
			t.Errorf("%s has no man page", path)
			continue
		}
		for _, flag := range regexp.MustCompile("`--[a-z-]+").FindAllString(read(path), -1) {
			if !strings.Contains(text, flag[1:]) {
				t.Errorf("%s has lost %s", page, flag[1:])
			}
		}
		checkTables(t, path)
	}
}

// checkTables looks for a bar inside a cell, which definitions would take for the end of that cell.
func checkTables(t *testing.T, path string) {
	t.Helper()
	for _, rows := range table.FindAllString(read(path), -1) {
		headings, _, _ := strings.Cut(rows, "\n")
		for row := range strings.Lines(rows) {
			if strings.Count(row, "|") != strings.Count(headings, "|") {
				t.Errorf("%s has a row that does not fit its table: %s", path, row)
			}
		}
	}
}
