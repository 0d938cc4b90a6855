package session

import "time"

// Retention is how long the settings of one home keep a session from its agent's own clean-up.
type Retention struct {
	// Days is 0 if Fault is set.
	Days int `json:"days"`
	// Setting is what the agent calls that number, and File is where a change of it would take effect.
	Setting string `json:"setting"`
	File    string `json:"file"`
	// Unit is what follows a number of days in the setting.
	Unit string `json:"unit,omitzero"`
	// FromUpdated says that the period begins at a session's last record, and not when its file was last modified.
	FromUpdated bool `json:"-"`
	// Fault says what is wrong with File, so that the period cannot be told. It never quotes the file.
	Fault string `json:"fault,omitzero"`
}

// Expiry is when the agent's own clean-up may delete a session.
type Expiry struct {
	// Expires is zero if nothing will, or if that cannot be told.
	Expires time.Time
	// Retention is what decides that. It is nil if no clean-up applies to the session.
	Retention *Retention
}

// ExpiryOf returns the expiry of a session, given the times of its last record and of its file.
// The receiver may be nil.
func (r *Retention) ExpiryOf(updated, modified time.Time) Expiry {
	if r == nil {
		return Expiry{}
	}
	began := modified
	if r.FromUpdated {
		began = updated
	}
	// A longer period is a way to say "never", and could give a year that RFC 3339 cannot write.
	const maxDays = 1000 * 365
	if r.Fault != "" || r.Days > maxDays {
		return Expiry{Retention: r}
	}
	const millisPerDay = int64(24 * time.Hour / time.Millisecond)
	return Expiry{Expires: time.UnixMilli(began.UnixMilli() + int64(r.Days)*millisPerDay), Retention: r}
}

// ExpiresSoon reports whether less than a week is left.
func (e Expiry) ExpiresSoon(now time.Time) bool {
	const week = 7 * 24 * time.Hour
	return !e.Expires.IsZero() && e.Expires.Sub(now) < week
}
