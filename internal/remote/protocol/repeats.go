package protocol

import (
	"cmp"
	"errors"
)

// maxShared is how many places, and how many roots, may have a number.
const maxShared = 100_000

// Repeats leaves out of the rows that answer one question what earlier ones have had, or puts that back.
type Repeats struct {
	places numbered[Place]
	roots  numbered[Root]
}

// LeaveOut shortens a row that is about to be sent.
func (r *Repeats) LeaveOut(row *Row) {
	row.PlaceNumber = r.places.leaveOut(&row.Place)
	row.RootNumber = r.roots.leaveOut(&row.Root)
}

// PutBack completes a row that has just come.
func (r *Repeats) PutBack(row *Row) error {
	return cmp.Or(r.places.putBack(row.PlaceNumber, &row.Place), r.roots.putBack(row.RootNumber, &row.Root))
}

// numbered counts values from 1, in the order in which they come. The number 0 is for a value that is not kept.
type numbered[T Place | Root] struct {
	numbers map[T]int
	values  []T
}

func (n *numbered[T]) leaveOut(value *T) (number int) {
	if number = n.numbers[*value]; number != 0 {
		*value = *new(T)
		return number
	}
	if n.numbers == nil {
		n.numbers = map[T]int{}
	}
	if len(n.numbers) == maxShared {
		return 0
	}
	number = len(n.numbers) + 1
	n.numbers[*value] = number
	return number
}

func (n *numbered[T]) putBack(number int, value *T) error {
	switch {
	case number == len(n.values)+1 && number <= maxShared:
		n.values = append(n.values, *value)
	case number < 0 || number > len(n.values):
		return errors.New("a row that refers to none before it")
	case number != 0:
		*value = n.values[number-1]
	}
	return nil
}
