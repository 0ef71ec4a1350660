package capture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
)

// PNG encodes the picture. image/png tries five filters on every row, which
// takes as long as the capture; for a page, the difference from the row above does as well.
func (p *Picture) PNG() ([]byte, error) {
	const (
		signature           = "\x89PNG\r\n\x1a\n"
		bitDepth, trueColor = 8, 2
		filterUp            = 2
	)
	width, height := p.pixels.Rect.Dx(), p.pixels.Rect.Dy()
	var data bytes.Buffer
	compressor, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	filtered, above := make([]byte, 1+3*width), make([]byte, 4*width)
	filtered[0] = filterUp
	for y := range height {
		row, out := p.pixels.Pix[y*p.pixels.Stride:][:4*width], filtered[1:]
		for x := range width {
			from, upper, to := row[4*x:4*x+3], above[4*x:4*x+3], out[3*x:3*x+3]
			to[0], to[1], to[2] = from[0]-upper[0], from[1]-upper[1], from[2]-upper[2]
		}
		if _, err := compressor.Write(filtered); err != nil {
			return nil, err
		}
		above = row
	}
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte(signature), "IHDR", append(header, bitDepth, trueColor, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil), nil
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
