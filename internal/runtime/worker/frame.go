package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

var errTooLarge = errors.New("the frame is too large")

// appendFrame appends payload after its length.
func appendFrame(out, payload []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(payload))), payload...)
}

// readFrame reads a payload of at most limit bytes.
func readFrame(r io.Reader, limit uint32) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if size > limit {
		return nil, errTooLarge
	}
	payload := make([]byte, size)
	_, err := io.ReadFull(r, payload)
	return payload, err
}

// readLine reads a line of at most limit bytes, and strips the line ending.
func readLine(r *bufio.Reader, limit int) (line []byte, err error) {
	for isPart := true; isPart && err == nil; {
		var part []byte
		part, isPart, err = r.ReadLine()
		line = append(line, part...)
		if len(line) > limit {
			return nil, errTooLarge
		}
	}
	return line, err
}
