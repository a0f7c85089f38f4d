package common

import (
	"time"

	"github.com/robfig/cron/v3"
)

const (
	// unrestricted is the parser's mark on a field that was written as *.
	unrestricted = 1 << 63
	everyHour    = 1<<24 - 1
	// longestGap is the most years between two ticks: from a 29 February to the next.
	longestGap = 8
)

// schedule is a cron expression on the clocks of one zone. What those clocks show is held
// as a time in UTC, and called a reading.
type schedule struct {
	written string
	fields  *cron.SpecSchedule
	zone    *time.Location
}

func (s *schedule) String() string { return s.written + " " + s.zone.String() }

// Next implements engine.Schedule. A job at fixed hours fires when the clocks first reach or
// pass its time, so once on the days when they change. One for every hour fires whenever they
// show its minute.
func (s *schedule) Next(after time.Time) time.Time {
	from := after.Add(time.Nanosecond)
	for {
		start, end := from.In(s.zone).ZoneBounds()
		offset := s.offset(from)
		earliest := from.UTC().Add(offset)
		if s.fields.Hour&everyHour != everyHour && !start.IsZero() {
			if reached := start.UTC().Add(s.offset(start.Add(-time.Second))); from.Equal(start) || reached.After(earliest) {
				earliest = reached
			}
		}
		tick := s.firstMatch(earliest).Add(-offset)
		switch {
		case tick.Before(from):
			return from.UTC()
		case end.IsZero() || tick.Before(end):
			return tick
		case end.After(from):
			from = end
		case tick.Sub(from) < 24*time.Hour:
			// ZoneBounds ends a leap year a day early where it works from a zone's rule.
			return tick
		default:
			from = from.Add(24 * time.Hour)
		}
	}
}

func (s *schedule) offset(at time.Time) time.Duration {
	_, seconds := at.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// firstMatch returns the first reading that fits the fields, from one on, or zero if none does.
func (s *schedule) firstMatch(earliest time.Time) time.Time {
	reading := earliest.Add(time.Minute - time.Nanosecond).Truncate(time.Minute)
	for reading.Year() <= earliest.Year()+longestGap {
		switch {
		case !s.matchesDay(reading):
			reading = reading.Truncate(24 * time.Hour).Add(24 * time.Hour)
		case !has(s.fields.Hour, reading.Hour()):
			reading = reading.Truncate(time.Hour).Add(time.Hour)
		case !has(s.fields.Minute, reading.Minute()):
			reading = reading.Add(time.Minute)
		default:
			return reading
		}
	}
	return time.Time{}
}

// matchesDay takes either kind of day where both are restricted, as cron does.
func (s *schedule) matchesDay(reading time.Time) bool {
	ofMonth, ofWeek := has(s.fields.Dom, reading.Day()), has(s.fields.Dow, int(reading.Weekday()))
	either := (s.fields.Dom|s.fields.Dow)&unrestricted == 0
	return has(s.fields.Month, int(reading.Month())) && (ofMonth && ofWeek || either && (ofMonth || ofWeek))
}

func has(set uint64, member int) bool { return set&(1<<member) != 0 }
