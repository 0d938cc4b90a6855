package catalog

// IsNotified lets a test wait for a notification without moving the sweep on.
func (w *Watch) IsNotified() bool { return len(w.notices.Woken) > 0 }
