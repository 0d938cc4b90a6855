//go:build realagents

package testscript

var opencodeSettings = map[string]string{}

var opencodeTools = toolset{sign: "none"}
