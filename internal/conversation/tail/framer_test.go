package tail

import (
	"bytes"
	"reflect"
	"testing"

	"ompkit/internal/sys/jsonl"
)

// FuzzFramer reveals a file a step at a time, through a small window, and compares the frames with a plain split.
func FuzzFramer(f *testing.F) {
	f.Add([]byte("{}\n\r\n {\"é\":1} \r\n{\"torn"), uint8(3), uint8(2))
	f.Add([]byte("\xef\xbb\xbfa\n\n\nlonger than the limit of a record\nb\n"), uint8(0), uint8(15))
	f.Add([]byte("\x00\x00\nexactly sixteen.\nseventeen bytes..\n"), uint8(200), uint8(7))
	f.Fuzz(func(t *testing.T, data []byte, step, window uint8) {
		const maxRecord = 16
		var want []frame
		var offset int64
		var number int
		for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
			if len(line)-1 > maxRecord {
				want = append(want, frame{offset: offset, line: number, tooLong: true})
			} else if len(jsonl.Trim(line, offset)) > 0 {
				want = appendFrames(want, offset, line, number)
			}
			offset += int64(len(line))
			number++
		}

		var got []frame
		lines := &framer{scratch: make([]byte, 1+window%maxRecord), maxRecord: maxRecord, checksSeam: true}
		for size := 0; size < len(data); {
			size = min(size+1+int(step), len(data))
			lines.ahead = bytes.NewReader(data[:size])
			lines.content = bytes.NewReader(data[:size])
			if err := lines.check(int64(size)); err != nil {
				t.Fatal(err)
			}
			for {
				frames, err := lines.next(int64(size))
				if err != nil {
					t.Fatal(err)
				}
				if len(frames) == 0 {
					break
				}
				got = append(got, frames...)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
