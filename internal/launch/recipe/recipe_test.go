package recipe

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ompkit/internal/config"
	"ompkit/internal/session"
	"ompkit/internal/testkit"
)

var key = session.Key{Agent: "omp", Root: "/home/dev/.omp/agent/sessions", ID: "01a2ca6f-9a79-76c0-b980-5d1c7e20b4f3"}

// The file in testdata/v1 is as the first release with recipes wrote it, under that very name. Never write it again.
func TestVersion1IsReadWhole(t *testing.T) {
	want := Recipe{
		Version: 1, Agent: key.Agent, Root: key.Root, ID: key.ID,
		Tuning: &Tuning{
			Vault: "work", Broker: BrokerMark(&config.Vault{BrokerURL: "http://vault.example.com"}), Preset: "cheap",
			Roles: map[string]string{"default": "mock/gamma:low", "task": "mock/alpha"}, Advisor: new(false),
		},
		Flags: []Flag{
			{Flag: "--tools", Values: []string{"read,grep"}},
			{Flag: "--yolo", Allowed: true},
			{Flag: "--api-key", Withheld: true},
			{Flag: "-c", Key: "features.search", Values: []string{"false"}},
		},
	}
	if got := Store("testdata/v1").Find(key); got.Recipe == nil || !reflect.DeepEqual(*got.Recipe, want) {
		t.Errorf("got %+v", got)
	}
}

func TestARecipeThatWouldBeTooLongWithholdsItsLongestValue(t *testing.T) {
	store := Store(t.TempDir())
	long := Flag{Flag: "--disallowedTools", Values: []string{strings.Repeat("Bash,", 20_000)}}
	short := Flag{Flag: "--tools", Values: []string{"Read"}}
	if err := store.Bind(Recipe{Flags: []Flag{long, short}}, key); err != nil {
		t.Fatal(err)
	}
	want := []Flag{{Flag: long.Flag, Withheld: true}, short}
	if got := store.Find(key); got.Recipe == nil || !reflect.DeepEqual(got.Flags, want) {
		t.Errorf("got %+v", got)
	}
}

// writerVariable has this test's own binary write recipes into a store until it is killed.
const writerVariable = "RECIPE_TEST_WRITES_TO"

func TestWritersThatRaceAndAreKilledLeaveTheRecipeWhole(t *testing.T) {
	if dir := os.Getenv(writerVariable); dir != "" {
		writeForEver(t, Store(dir))
	}
	store := Store(t.TempDir())
	for range 5 {
		var writers []*exec.Cmd
		for range 3 {
			writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
			writer.Env = append(os.Environ(), writerVariable+"="+string(store))
			if err := writer.Start(); err != nil {
				t.Fatal(err)
			}
			writers = append(writers, writer)
		}
		seen := map[string]bool{}
		hasSeenSeveral := func() bool {
			seen[requireWhole(t, store)] = true
			return len(seen) > 10
		}
		if !testkit.Await(20*time.Second, hasSeenSeveral) {
			t.Fatal("the writers wrote nothing")
		}
		for _, writer := range writers {
			_ = writer.Process.Kill()
			_ = writer.Wait()
		}
		requireWhole(t, store)
	}
}

func writeForEver(t *testing.T, store Store) {
	for i := 0; ; i++ {
		mark := fmt.Sprint(os.Getpid(), "-", i)
		flags := slices.Repeat([]Flag{{Flag: "--tools", Values: []string{mark}}}, 300)
		if err := store.Bind(Recipe{Flags: flags}, key); err != nil {
			t.Fatal(err)
		}
	}
}

// requireWhole returns the mark of the one write that the recipe is from, or "" if there is no recipe.
func requireWhole(t *testing.T, store Store) string {
	found := store.Find(key)
	switch {
	case found.Path == "":
		return ""
	case found.Recipe == nil || len(found.Flags) != 300 || !reflect.DeepEqual(found.Flags[0], found.Flags[299]):
		t.Fatalf("the recipe is not whole: %s", found.Fault)
	}
	return found.Flags[0].Values[0]
}

func TestAnAdvisorThatIsOffStaysOffOnItsWayToAnotherWindow(t *testing.T) {
	sent := &Recipe{Tuning: &Tuning{Advisor: new(false)}}
	var pipe bytes.Buffer
	if err := gob.NewEncoder(&pipe).Encode(sent); err != nil {
		t.Fatal(err)
	}
	var got Recipe
	if err := gob.NewDecoder(&pipe).Decode(&got); err != nil {
		t.Fatal(err)
	}
	if got.Tuning.Advisor == nil || *got.Tuning.Advisor {
		t.Errorf("got %+v", got.Tuning)
	}
}
