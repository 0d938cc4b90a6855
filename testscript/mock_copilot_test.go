//go:build realagents

package testscript

var copilotSettings = map[string]string{}

var copilotTools = toolset{sign: "none"}
