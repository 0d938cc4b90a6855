package complete

import (
	"fmt"
	"testing"
)

func TestACutListHasNoFalseCommonPrefix(t *testing.T) {
	var all []Candidate
	for i := range 500 {
		all = append(all, Candidate{Value: fmt.Sprintf("01a2cb-%03d", i)})
	}
	fit := fitting(append(all, Candidate{Value: "01a2ff"}, Candidate{Value: "other"}), "01a2")
	if last := fit[len(fit)-1].Value; len(fit) > 70 || last != "01a2ff" {
		t.Errorf("%d candidates, of which the last is %s", len(fit), last)
	}
}
