package filter

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Moment is a time as a user gives it. The zero Moment is none.
type Moment struct {
	text string
	// isAge says that the moment lies an age before whenever it is asked for.
	isAge bool
	age   time.Duration
	// start and end bound any other moment, since a date stands for a whole day, and 14:30 for a whole minute.
	start, end time.Time
}

var errForm = errors.New("give an age (90m, 2h, 3d, 1w), today, yesterday, " +
	"a date (2026-05-01) or a date and time (2026-05-01T14:30)")

// ParseMoment reads an age, a day or a time. What names no zone is in the zone of now.
func ParseMoment(text string, now time.Time) (Moment, error) {
	text = strings.TrimSpace(text)
	start, end, isDay := parseDay(text, now)
	if isDay {
		return Moment{text: text, start: start, end: end}, nil
	}
	start, end, isTime := parseTime(text, now.Location())
	if isTime {
		return Moment{text: text, start: start, end: end}, nil
	}
	age, isAge := parseAge(text)
	if isAge {
		return Moment{text: text, isAge: true, age: age}, nil
	}
	return Moment{}, errForm
}

// sentMoment is a Moment on its way to another machine, where "today" is still to mean the user's day.
type sentMoment struct {
	Text  string    `json:"text"`
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// MarshalJSON writes the moment for another machine.
func (m Moment) MarshalJSON() ([]byte, error) {
	return json.Marshal(sentMoment{Text: m.text, Start: writable(m.start), End: writable(m.end)})
}

// writable returns the nearest time that RFC 3339 can write, which lacks some years and some zones.
func writable(t time.Time) time.Time {
	t = t.UTC()
	switch {
	case t.Year() < 0:
		return time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	case t.Year() > 9999:
		return time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC)
	}
	return t
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (m *Moment) UnmarshalJSON(data []byte) error {
	var sent sentMoment
	err := json.Unmarshal(data, &sent)
	*m = Moment{text: sent.Text, start: sent.Start, end: sent.End}
	m.age, m.isAge = parseAge(sent.Text)
	return err
}

func (m Moment) isSet() bool { return m.text != "" }

// span returns the moment's first instant, and the first one after it.
func (m Moment) span(now time.Time) (start, end time.Time) {
	if m.isAge {
		return now.Add(-m.age), now.Add(-m.age)
	}
	return m.start, m.end
}

// words returns the moment as it reads after "since" or "until".
func (m Moment) words() string {
	if m.isAge && !strings.HasSuffix(strings.ToLower(m.text), "ago") {
		return m.text + " ago"
	}
	return m.text
}

func parseDay(text string, now time.Time) (start, end time.Time, isRead bool) {
	date, err := time.Parse("2006-1-2", text)
	year, month, day := date.Date()
	switch {
	case strings.EqualFold(text, "today"):
		year, month, day = now.Date()
	case strings.EqualFold(text, "yesterday"):
		year, month, day = now.Date()
		day--
	case err != nil:
		return start, end, false
	}
	// A day on which the clocks change does not have 24 hours.
	midnight := func(day int) time.Time { return time.Date(year, month, day, 0, 0, 0, 0, now.Location()) }
	return midnight(day), midnight(day + 1), true
}

func parseTime(text string, zone *time.Location) (start, end time.Time, isRead bool) {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for clock, length := range map[string]time.Duration{"15:04": time.Minute, "15:04:05": time.Second} {
		for _, offset := range []string{"", "Z07:00", "Z0700", " Z0700"} {
			start, err := time.ParseInLocation("2006-1-2T"+clock+offset, text, zone)
			if err != nil {
				continue
			}
			if strings.ContainsAny(text, ".,") { // A row's own times have a fraction.
				length = time.Millisecond
			}
			return start, start.Add(length), true
		}
	}
	return start, end, false
}

const day = 24 * time.Hour

// units has the month and the year as long as a table's AGE counts them.
var units = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour,
	"d": day, "day": day,
	"w": 7 * day, "week": 7 * day,
	"mo": 30 * day, "month": 30 * day,
	"y": 365 * day, "year": 365 * day,
}

// parseAge reads one amount or several, as in "3d", "1h30m" and "2 weeks ago".
func parseAge(text string) (age time.Duration, isRead bool) {
	amount := regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([A-Za-z]+) ?`)
	total := 0.0
	for !isRead || text != "" && !strings.EqualFold(text, "ago") {
		match := amount.FindStringSubmatch(text)
		if match == nil {
			return 0, false
		}
		unit := unitNamed(match[2])
		count, err := strconv.ParseFloat(match[1], 64)
		if unit == 0 || err != nil {
			return 0, false
		}
		total += count * float64(unit)
		text = text[len(match[0]):]
		isRead = true
	}
	const longest = math.MaxInt64 / 2 // It fits a Duration, and reaches back past any session.
	return time.Duration(min(total, longest)), true
}

// unitNamed returns a unit's length, or 0.
func unitNamed(name string) time.Duration {
	if name == "M" { // Some programs mean a month by it, and others a minute.
		return 0
	}
	name = strings.ToLower(name)
	if len(name) > len("ms") {
		name = strings.TrimSuffix(name, "s")
	}
	return units[name]
}
