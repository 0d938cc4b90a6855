package files

// Stamps has the state that some paths had. What was not there has the zero stamp.
type Stamps map[string]Stamp

// StampsOf returns the state that some paths have now.
func StampsOf(paths []string) Stamps {
	stamps := Stamps{}
	for _, path := range paths {
		stamps[path], _ = StampOf(path)
	}
	return stamps
}

// Changed reports whether any of the paths is in another state by now.
func (s Stamps) Changed() bool {
	for path, before := range s {
		if now, _ := StampOf(path); now != before {
			return true
		}
	}
	return false
}
