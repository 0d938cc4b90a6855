// Package adapters embeds the built-in adapter documents.
package adapters

import "embed"

// Builtin holds NAME.md for each agent that is supported out of the box.
//
//go:embed *.md
var Builtin embed.FS
