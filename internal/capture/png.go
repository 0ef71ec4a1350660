package capture

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/draw"
	"image/png"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"
)

// Chromium writes a quick capture in one form of PNG: 8-bit RGB, each row as its
// difference from the row above. image/png takes as long over it as the capture
// did, so that one form is read and written here, a pixel at a time.
const (
	signature = "\x89PNG\r\n\x1a\n"
	// trueColor ends the header: bit depth, colour type, compression, filtering, no interlacing.
	trueColor  = "\x08\x02\x00\x00\x00"
	filterUp   = 2
	zlibHeader = "\x78\x01"

	opaque = 0xff000000
	// topBits keeps a sum or difference of four bytes from carrying between them.
	topBits = 0x80808080
	// maxQuickSide bounds what a header alone can make the decoder allocate.
	maxQuickSide = 16384
)

func decodePNG(file []byte) (*image.RGBA, error) {
	if pixels := decodeQuick(file); pixels != nil {
		return pixels, nil
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, pixels.Rect.Min, draw.Src)
	return pixels, nil
}

// decodeQuick returns nil for a file of any other form.
func decodeQuick(file []byte) *image.RGBA {
	header, data := splitChunks(file)
	if len(header) < 8 || string(header[8:]) != trueColor || len(data) < len(zlibHeader) {
		return nil
	}
	width, height := int(binary.BigEndian.Uint32(header)), int(binary.BigEndian.Uint32(header[4:]))
	if min(width, height) < 1 || max(width, height) > maxQuickSide {
		return nil
	}
	pixels := usedCanvas(width, height)
	rows := flate.NewReader(bytes.NewReader(data[len(zlibHeader):]))
	filtered, above := newFilteredRow(width), bytes.Repeat([]byte{0, 0, 0, 0xff}, width)
	for y := range height {
		if _, err := io.ReadFull(rows, filtered); err != nil || filtered[0] != filterUp {
			return nil
		}
		row := pixels.Pix[y*pixels.Stride:][:4*width]
		addRow(row, above, filtered[1:cap(filtered)])
		above = row
	}
	return pixels
}

// canvases are the pixels of pictures that were encoded: fresh memory costs as much as decoding into it.
var canvases sync.Pool

// usedCanvas may hold an earlier picture, so every pixel must be written.
func usedCanvas(width, height int) *image.RGBA {
	bounds := image.Rect(0, 0, width, height)
	if used, ok := canvases.Get().(*image.RGBA); ok && used.Rect == bounds {
		return used
	}
	return image.NewRGBA(bounds)
}

// newFilteredRow leaves room after the last pixel, which is read and written as four bytes.
func newFilteredRow(width int) []byte {
	return make([]byte, 1+3*width, 2+3*width)
}

// Most of a page is like the row above it, which is quick to tell for a span of pixels.
const span = 32

var noDifference [3 * span]byte

func addRow(row, above, differences []byte) {
	for x, width := 0, len(row)/4; x < width; x += span {
		end := min(x+span, width)
		if bytes.HasPrefix(differences[3*x:], noDifference[:]) {
			copy(row[4*x:4*end], above[4*x:])
		} else {
			addPixels(row[4*x:4*end], above[4*x:], differences[3*x:])
		}
	}
}

func subtractRow(differences, row, above []byte) {
	for x, width := 0, len(row)/4; x < width; x += span {
		end := min(x+span, width)
		if bytes.Equal(row[4*x:4*end], above[4*x:4*end]) {
			clear(differences[3*x : 3*end])
		} else {
			subtractPixels(differences[3*x:], row[4*x:4*end], above[4*x:])
		}
	}
}

func addPixels(row, above, differences []byte) {
	for len(row) >= 4 && len(above) >= 4 && len(differences) >= 4 {
		a, b := binary.LittleEndian.Uint32(above), binary.LittleEndian.Uint32(differences)
		binary.LittleEndian.PutUint32(row, ((a&^topBits+b&^topBits)^((a^b)&topBits))|opaque)
		row, above, differences = row[4:], above[4:], differences[3:]
	}
}

func subtractPixels(differences, row, above []byte) {
	for len(row) >= 4 && len(above) >= 4 && len(differences) >= 4 {
		a, b := binary.LittleEndian.Uint32(row), binary.LittleEndian.Uint32(above)
		binary.LittleEndian.PutUint32(differences, ((a|topBits)-b&^topBits)^((a^^b)&topBits))
		row, above, differences = row[4:], above[4:], differences[3:]
	}
}

// splitChunks returns a file's header and joined data, or nothing if the file is cut or has a transparent colour.
func splitChunks(file []byte) (header, data []byte) {
	const framing = 12
	rest, isPNG := bytes.CutPrefix(file, []byte(signature))
	data = make([]byte, 0, len(rest))
	for isPNG && len(rest) >= framing {
		size := int(binary.BigEndian.Uint32(rest))
		if size > len(rest)-framing {
			break
		}
		switch content := rest[8:][:size]; string(rest[4:8]) {
		case "IHDR":
			header = content
		case "IDAT":
			data = append(data, content...)
		case "tRNS":
			return nil, nil
		case "IEND":
			return header, data
		}
		rest = rest[framing+size:]
	}
	return nil, nil
}

// PNG encodes the picture, its two halves at the same time. That is the picture's last use.
func (p *Picture) PNG() ([]byte, error) {
	defer func() {
		canvases.Put(p.pixels)
		p.pixels = nil
	}()
	width, height := p.pixels.Rect.Dx(), p.pixels.Rect.Dy()
	var (
		upper, lower band
		encoding     errgroup.Group
	)
	encoding.Go(func() error { return upper.encode(p.pixels, 0, height/2) })
	encoding.Go(func() error { return lower.encode(p.pixels, height/2, height) })
	if err := encoding.Wait(); err != nil {
		return nil, err
	}
	data := slices.Concat([]byte(zlibHeader), upper.deflated.Bytes(), lower.deflated.Bytes())
	data = binary.BigEndian.AppendUint32(data, joinChecksums(upper.checksum, lower.checksum, lower.size))
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte(signature), "IHDR", append(header, trueColor...))
	return appendChunk(appendChunk(file, "IDAT", data), "IEND", nil), nil
}

// band is some rows of a picture, as a piece of one deflate stream.
type band struct {
	deflated bytes.Buffer
	// checksum and size are those of the rows before compression.
	checksum uint32
	size     int
}

// compressors are kept, since making one costs as much as using it.
var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // only a wrong level fails
	return compressor
}}

func (b *band) encode(pixels *image.RGBA, top, bottom int) error {
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&b.deflated)
	width, checksum := pixels.Rect.Dx(), adler32.New()
	filtered, out := newFilteredRow(width), io.MultiWriter(compressor, checksum)
	filtered[0] = filterUp
	above := make([]byte, 4*width)
	for y := top; y < bottom; y++ {
		if y > 0 {
			above = pixels.Pix[(y-1)*pixels.Stride:]
		}
		subtractRow(filtered[1:cap(filtered)], pixels.Pix[y*pixels.Stride:][:4*width], above)
		if _, err := out.Write(filtered); err != nil {
			return err
		}
	}
	b.checksum, b.size = checksum.Sum32(), (bottom-top)*len(filtered)
	if bottom < pixels.Rect.Dy() {
		return compressor.Flush()
	}
	return compressor.Close()
}

// joinChecksums returns the Adler-32 of two runs of bytes from that of each.
func joinChecksums(first, second uint32, secondSize int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	sum := (carried + uint64(second&0xffff)) % modulus
	sumOfSums := (uint64(first>>16) + uint64(second>>16) + carried*uint64(secondSize)) % modulus
	return uint32(sumOfSums<<16 | sum)
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
