package supervise

import (
	"time"

	"ompkit/internal/launch/records"
)

// poll calls found with the first ID that learn gives. The function that it returns has a last look, and waits for that.
func poll(learn func() string, found func(id string)) (finish func()) {
	ended, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for start, last := time.Now(), false; !last; {
			select {
			case <-time.After(50*time.Millisecond + time.Since(start)/10): // it comes soon, or perhaps never
			case <-ended:
				last = true
			}
			if id := learn(); records.Word(id) != "" {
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
