package cli

import (
	"runtime"
	"runtime/debug"
)

// PostponeCollection has the first collection of garbage wait until the heap is as large as an ordinary listing needs.
// Nearly all that a listing allocates stays in use, so to collect sooner frees little and costs a fifth of its time.
func PostponeCollection() {
	const firstHeap, usualFirstHeap = 32 << 20, 4 << 20
	const later = 50
	postponed := 100 * firstHeap / usualFirstHeap
	debug.SetGCPercent(postponed)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		if own := debug.SetGCPercent(later); own != postponed { // The program has chosen a setting of its own since.
			debug.SetGCPercent(own)
		}
	}, struct{}{})
}
