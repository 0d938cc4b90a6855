package jsonl

import "bytes"

// joint is what a lost newline leaves between two records. Inside a record it can stand only at the end of a string.
var joint = []byte(`}{"`)

// Split returns the parts of a line that holds more than one thing, or nil for any other line.
//
// Each whole record at the start of the line is a part, and so is a run of zeros that a crash has left there.
// Whatever follows them is one last part. Nothing is taken from behind a torn record, since an object
// there may be a piece of that record.
func Split(line Record) (parts []Record) {
	rest := line.Bytes
	if !bytes.HasPrefix(rest, []byte{0}) && !bytes.Contains(rest, joint) {
		return nil
	}
	for len(rest) > 0 {
		length := leadingPart(rest)
		parts = append(parts, Record{Offset: line.Offset + int64(len(line.Bytes)-len(rest)), Bytes: rest[:length]})
		rest = rest[length:]
	}
	if len(parts) == 1 {
		return nil
	}
	return parts
}

// leadingPart returns the length of the zeros or the whole record that some bytes begin with, or else their own.
func leadingPart(data []byte) int {
	if data[0] == 0 {
		return len(data) - len(bytes.TrimLeft(data, "\x00"))
	}
	decoder := Tokens(data)
	if data[0] != '{' || decoder.SkipValue() != nil {
		return len(data)
	}
	length := int(decoder.InputOffset())
	if len(bytes.TrimLeft(data[length:], " \t\r\n")) == 0 {
		return len(data)
	}
	return length
}

// Records returns the parts of a line, or the line itself if it holds only one thing.
func Records(line Record) []Record {
	if parts := Split(line); parts != nil {
		return parts
	}
	return []Record{line}
}
