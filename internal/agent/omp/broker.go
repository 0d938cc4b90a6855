package omp

import (
	"net/url"
	"slices"

	"github.com/joho/godotenv"

	"ompkit/internal/agent"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/files"
)

// OMP sends the user's own token to whichever broker it is given. No value of ours unsets
// a variable that a project's .env file sets, so all that we can do is to find out and ask.

var (
	brokerVariables = []string{brokerURLVar, brokerTokenVar, brokerPoolVar, brokerSnapshotVar}
	// proxyVariables would have the requests to a broker of the user's go through the project's hands.
	proxyVariables = []string{
		"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy",
		"NODE_TLS_REJECT_UNAUTHORIZED",
	}
)

// ProjectBrokers looks at the directory in which the command starts, and at the one in which its model is checked.
func (Agent) ProjectBrokers(request agent.Request, command child.Command) (found []agent.ProjectBroker) {
	env := request.Env
	isSet := func(variable string) bool {
		return env.Get(variable) != "" || command.Set[variable] != "" || command.Secrets[variable] != ""
	}
	// The files at home are the user's own.
	dirs := slices.Compact([]string{command.Dir, env.Canonical(workingDirOf(command))})
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == env.Canonical(env.Home) })
	setsProxy := func(dir string) bool { return findProjectBroker(request.ReadText, dir, proxyVariables).Summary != "" }

	// A project can set only the variables that have no value yet.
	settable := slices.Clone(brokerVariables)
	// The user's own files hold credentials, and so are opened only if the answer matters.
	if slices.ContainsFunc(dirs, setsProxy) && (isSet(brokerURLVar) || namesBroker(request)) {
		settable = append(settable, proxyVariables...)
	}
	settable = slices.DeleteFunc(settable, isSet)

	for _, dir := range dirs {
		if broker := findProjectBroker(request.ReadText, dir, settable); broker.Summary != "" {
			found = append(found, broker)
		}
	}
	return found
}

// namesBroker reports whether the user's own settings or .env files may name a broker.
func namesBroker(request agent.Request) bool {
	settings := request.Account().Dir
	inDotenv := func(dir string) bool { return dotenvMentions(request, dir, brokerURLVar) }
	return settingsMention(request, settings, "broker") ||
		slices.ContainsFunc([]string{request.Env.Home, activeLayout(request.Env).base(), settings}, inDotenv)
}

// findProjectBroker returns a broker with no Summary unless a directory's .env files may set one of the variables.
func findProjectBroker(read readText, dir string, variables []string) agent.ProjectBroker {
	broker := agent.ProjectBroker{Dir: dir}
	for _, d := range readDotenvs(read, dir) {
		broker.Content += d.path + "\x00" + d.text + "\x00"
		if i := slices.IndexFunc(variables, d.maySet); i >= 0 && broker.Summary == "" {
			broker.Summary = d.describe(variables[i])
		}
	}
	return broker
}

// describe shows no value but a broker's address, since the others are secrets.
func (d dotenv) describe(variable string) string {
	if d.err != nil {
		return d.path + " may set " + variable + ", and cannot be checked (" + files.Cause(d.err) + ")"
	}
	values, _ := godotenv.Unmarshal(d.text)
	if address, err := url.Parse(values[variable]); err == nil && variable == brokerURLVar && address.Host != "" {
		return d.path + " sets " + variable + " to " + address.Scheme + "://" + address.Host
	}
	return d.path + " sets " + variable
}
