package supervise

import (
	"time"

	"ompkit/internal/launch/records"
)

// poll calls found with the first ID that learn gives. The function that
// it returns has learn called one last time, and waits until that is done.
func poll(learn func() string, found func(id string)) (finish func()) {
	ended := make(chan struct{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		start := time.Now()
		for isLast := false; !isLast; {
			// The pause grows, since an ID comes either soon or perhaps never.
			pause := 50*time.Millisecond + time.Since(start)/10
			select {
			case <-time.After(pause):
			case <-ended:
				isLast = true
			}
			id := learn()
			if records.Word(id) != "" {
				found(id)
				return
			}
		}
	}()
	return func() {
		close(ended)
		<-done
	}
}
