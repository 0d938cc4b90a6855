//go:build realagents

package testscript

var qwenSettings = map[string]string{}

var qwenTools = toolset{sign: "none"}
