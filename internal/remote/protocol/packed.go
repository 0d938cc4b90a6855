package protocol

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Row is a Whole as it is sent: an array of its texts, its numbers and, unless that is empty, an object with the rest.
// With keys, a listing would take longer to send than to make.
type Row struct {
	// Place and Root are left out if an earlier answer to the same question has had them under the same number.
	// The numbers count from 1, and 0 is for one that is not to be kept.
	PlaceNumber, RootNumber int64
	Place                   *Place
	Root                    *Root
	Own                     Own
}

func (r *Row) texts() [5]*string {
	return [...]*string{&r.Own.ID, &r.Own.ShortID, &r.Own.Title, &r.Own.Branch, &r.Own.Path}
}

func (r *Row) numbers() [8]*int64 {
	own := &r.Own
	return [...]*int64{
		&r.PlaceNumber, &r.RootNumber, &own.Created, &own.Updated, &own.Expires, &own.Size, &own.Running, &own.Headless,
	}
}

// rest is the object at the end of a row.
type rest struct {
	Place *Place `json:"place,omitzero"`
	Root  *Root  `json:"root,omitzero"`
	Rare
}

// MarshalJSONTo writes the array.
func (r *Row) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginArray)
	for _, text := range r.texts() {
		err = cmp.Or(err, encoder.WriteToken(jsontext.String(*text)))
	}
	for _, number := range r.numbers() {
		err = cmp.Or(err, encoder.WriteToken(jsontext.Int(*number)))
	}
	if r.Place != nil || r.Root != nil || r.Own.Rare != (Rare{}) {
		err = cmp.Or(err, json.MarshalEncode(encoder, &rest{Place: r.Place, Root: r.Root, Rare: r.Own.Rare}))
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndArray))
}

var errNoRow = errors.New("no row")

// UnmarshalJSONFrom is the reverse of MarshalJSONTo.
func (r *Row) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if !readsPast(decoder, '[') {
		return errNoRow
	}
	for _, text := range r.texts() {
		token, _ := decoder.ReadToken()
		if token.Kind() != '"' {
			return errNoRow
		}
		*text = token.String()
	}
	for _, number := range r.numbers() {
		value, err := decoder.ReadValue()
		if err == nil {
			*number, err = strconv.ParseInt(string(value), 10, 64)
		}
		if err != nil {
			return err
		}
	}
	if decoder.PeekKind() == '{' {
		var more rest
		if err := json.UnmarshalDecode(decoder, &more); err != nil {
			return err
		}
		r.Place = more.Place
		r.Root = more.Root
		r.Own.Rare = more.Rare
	}
	if !readsPast(decoder, ']') {
		return errNoRow
	}
	return nil
}

// readsPast reads a token, and reports whether it is of a kind.
func readsPast(decoder *jsontext.Decoder, kind jsontext.Kind) bool {
	token, err := decoder.ReadToken()
	return err == nil && token.Kind() == kind
}

// MaxRows is the most rows in one answer.
const MaxRows = 256

// Rows refuses more than MaxRows, since an empty row takes far more memory than it does text.
type Rows []Row

// UnmarshalJSONFrom reads an array of rows, into any room that the slice has.
func (rows *Rows) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if !readsPast(decoder, '[') {
		return errors.New("no array")
	}
	*rows = (*rows)[:0]
	for decoder.PeekKind() != ']' {
		if len(*rows) == MaxRows {
			return errors.New("too many rows")
		}
		*rows = append(*rows, Row{})
		if err := (*rows)[len(*rows)-1].UnmarshalJSONFrom(decoder); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// maxShared is how many places, and how many roots, may have a number.
const maxShared = 100_000

// Packer leaves out of the rows that answer one question what earlier ones have had.
type Packer struct {
	places numbers[Place]
	roots  numbers[Root]
}

// Pack returns the next row to send.
func (p *Packer) Pack(whole *Whole) Row {
	row := Row{Own: whole.Own}
	row.PlaceNumber, row.Place = p.places.pack(&whole.Place)
	row.RootNumber, row.Root = p.roots.pack(&whole.Root)
	return row
}

type numbers[T Place | Root] map[T]int64

// pack returns a value's number, and a copy of the value unless that has been sent.
func (n *numbers[T]) pack(value *T) (number int64, toSend *T) {
	number = (*n)[*value]
	if number != 0 {
		return number, nil
	}
	if *n == nil {
		*n = numbers[T]{}
	}
	if len(*n) < maxShared {
		number = int64(len(*n) + 1)
		(*n)[*value] = number
	}
	return number, new(*value)
}
