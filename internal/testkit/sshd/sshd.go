// Package sshd runs OpenSSH's server for a test, with its own keys and users. Each user stands for a machine.
//
// The server is in a user namespace, so that it needs no privilege, and has a password file of its own there.
// It listens on the loopback of a network namespace, which the ssh that Start provides enters.
package sshd

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"ompkit/internal/sys/printable"
	"ompkit/internal/testkit"
)

const program = "/usr/sbin/sshd"

// asUser is how a namespace is made. As root there, sshd would switch to a user that the namespace does not have.
var asUser = []string{"--map-user=1000", "--map-group=1000", "--keep-caps", "--mount"}

// Missing returns why no server can be started here, or nil.
var Missing = sync.OnceValue(func() error {
	for _, name := range []string{program, "ssh", "ssh-keygen", "nsenter", "setpriv"} {
		if _, err := exec.LookPath(name); err != nil {
			return err
		}
	}
	trial := slices.Concat(asUser, []string{"--net", "ip", "link", "set", "lo", "up"})
	if output, err := exec.Command("unshare", trial...).CombinedOutput(); err != nil {
		return fmt.Errorf("unshare: %w: %s", err, output)
	}
	return nil
})

// Machine is one user of the server. Its name is also its destination for ssh.
type Machine struct{ Name, Home, Shell string }

// Options describe a server.
type Options struct {
	// Dir gets the server's files. Its directory bin has the ssh to use, which notes each run in the file runs.
	Dir      string
	Machines []Machine
	// Env has the variables that each command there gets.
	Env []string
	// SharesNetwork is for a test that has no network but loopback already.
	SharesNetwork bool
}

// Server is a running sshd.
type Server struct {
	cmd *exec.Cmd
	// Enter is the start of a command line that runs a program among the server's own.
	Enter []string
}

// Start returns once the server listens.
func Start(o Options) (*Server, error) {
	port, err := o.port()
	if err != nil {
		return nil, err
	}
	if err := o.writeFiles(port); err != nil {
		return nil, err
	}
	flags := asUser
	script := `mount --bind passwd /etc/passwd && mount --bind group /etc/group &&
		exec setpriv --ambient-caps=-all --inh-caps=-all ` + program + ` -D -f "$PWD/sshd_config" -E "$PWD/log"`
	if !o.SharesNetwork {
		flags = slices.Concat(flags, []string{"--net"})
		script = "ip link set lo up && " + script
	}
	s := &Server{cmd: exec.Command("unshare", slices.Concat(flags, []string{"sh", "-c", script})...)}
	s.cmd.Dir = o.Dir
	s.cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	var log []byte
	listens := func() bool {
		log, _ = os.ReadFile(filepath.Join(o.Dir, "log"))
		return bytes.Contains(log, []byte("Server listening"))
	}
	if !testkit.Await(20*time.Second, listens) {
		_ = s.cmd.Process.Kill()
		return nil, fmt.Errorf("sshd has not started (%w): %s", s.cmd.Wait(), log)
	}
	s.Enter = []string{"nsenter", "--preserve-credentials", "--user", "--mount", "-t", fmt.Sprint(s.cmd.Process.Pid)}
	if !o.SharesNetwork {
		s.Enter = append(s.Enter, "--net")
	}
	return s, o.writeClient(s.Enter)
}

func (o Options) port() (int, error) {
	if !o.SharesNetwork {
		return 2222, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (o Options) writeFiles(port int) error {
	in := func(name string) string { return filepath.Join(o.Dir, name) }
	if err := os.MkdirAll(in("bin"), 0o777); err != nil {
		return err
	}
	for _, key := range []string{"host_key", "key"} {
		generate := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", in(key))
		if err := generate.Run(); err != nil {
			return err
		}
	}
	hostKey, err := os.ReadFile(in("host_key.pub"))
	texts := map[string]string{
		"group":       "all:x:1000:\n",
		"banner":      "",
		"runs":        "",
		"known_hosts": "* " + string(hostKey),
		"sshd_config": fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %s\nAuthorizedKeysFile %s\nBanner %s\n"+
			"PidFile none\nStrictModes no\nUsePAM no\nPrintMotd no\nPrintLastLog no\nSetEnv \"%s\"\n",
			port, in("host_key"), in("key.pub"), in("banner"), strings.Join(o.Env, `" "`)),
		// A test may put lines of its own in ssh_config.first, and ssh takes the first value that it finds.
		"ssh_config": fmt.Sprintf("Include %s\nHost *\nHostName 127.0.0.1\nPort %d\nIdentityFile %s\n"+
			"IdentityAgent none\nUserKnownHostsFile %s\nGlobalKnownHostsFile none\n",
			in("ssh_config.first"), port, in("key"), in("known_hosts")),
	}
	for _, m := range o.Machines {
		texts["passwd"] += fmt.Sprintf("%s:x:1000:1000::%s:%s\n", m.Name, m.Home, m.Shell)
		texts["ssh_config"] += fmt.Sprintf("Match originalhost %s\nUser %[1]s\n", m.Name)
	}
	for name, text := range texts {
		err = errors.Join(err, os.WriteFile(in(name), []byte(text), 0o600))
	}
	return err
}

// writeClient makes the ssh for the test. The real one would read the config in the real home directory.
func (o Options) writeClient(enter []string) error {
	client, err := exec.LookPath("ssh")
	if err != nil {
		return err
	}
	script := fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' \"$*\" >>%s\nexec %s \"$@\"\n",
		printable.Shell(filepath.Join(o.Dir, "runs")),
		printable.Shell(slices.Concat(enter, []string{client, "-F", filepath.Join(o.Dir, "ssh_config")})...))
	return os.WriteFile(filepath.Join(o.Dir, "bin", "ssh"), []byte(script), 0o700)
}

// Processes returns by their IDs the names of the other processes in the server's namespace, clients included.
func (s *Server) Processes() map[int]string {
	own, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/user", s.cmd.Process.Pid))
	if err != nil {
		return nil
	}
	names := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		namespace, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/user", pid))
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
		if namespace == own && pid != s.cmd.Process.Pid && len(command) > 0 { // A zombie has no command line.
			names[pid] = strings.TrimSpace(string(name))
		}
	}
	return names
}

// SignalConnections sends a signal to the processes that serve the connections which are open now.
func (s *Server) SignalConnections(signal syscall.Signal) (count int) {
	for pid, name := range s.Processes() {
		if strings.HasPrefix(name, "sshd") && syscall.Kill(pid, signal) == nil {
			count++
		}
	}
	return count
}

// Close ends the server and all that it has started.
func (s *Server) Close() {
	for pid := range s.Processes() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just ended.
	}
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}
