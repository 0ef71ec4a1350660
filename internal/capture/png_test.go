package capture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyPictureDecodesToItsOwnPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pixels := image.NewRGBA(image.Rect(0, 0, rapid.IntRange(1, 3*span).Draw(t, "width"), rapid.IntRange(1, 9).Draw(t, "height")))
		draw.Draw(pixels, pixels.Rect, image.Black, image.Point{}, draw.Src)
		for range rapid.IntRange(0, 12).Draw(t, "patches") {
			x, y, rgb := rapid.IntRange(0, pixels.Rect.Dx()), rapid.IntRange(0, pixels.Rect.Dy()), rapid.Uint32().Draw(t, "colour")
			patch := image.Rect(x.Draw(t, "left"), y.Draw(t, "top"), x.Draw(t, "right"), y.Draw(t, "bottom"))
			draw.Draw(pixels, patch, image.NewUniform(color.RGBA{uint8(rgb), uint8(rgb >> 8), uint8(rgb >> 16), 0xff}), image.Point{}, draw.Src)
		}
		given := &image.RGBA{Pix: bytes.Clone(pixels.Pix), Stride: pixels.Stride, Rect: pixels.Rect}
		encoded, err := (&Picture{pixels: given}).PNG()
		// The decoder gets this canvas next, and must leave nothing of what it holds.
		draw.Draw(given, given.Rect, image.NewUniform(color.RGBA{1, 2, 3, 4}), image.Point{}, draw.Src)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := png.Decode(bytes.NewReader(encoded))
		if err != nil || !bytes.Equal(decoded.(*image.RGBA).Pix, pixels.Pix) {
			t.Fatalf("decoded %v (%v), want %v", decoded, err, pixels)
		}
		if quick := decodeQuick(encoded); quick == nil || !bytes.Equal(quick.Pix, pixels.Pix) {
			t.Fatalf("the quick decoder gave %v, want %v", quick, pixels)
		}
		var other bytes.Buffer
		if err := png.Encode(&other, pixels); err != nil {
			t.Fatal(err)
		}
		if again, err := decodePNG(other.Bytes()); err != nil || !bytes.Equal(again.Pix, pixels.Pix) {
			t.Fatalf("another form decoded to %v (%v), want %v", again, err, pixels)
		}
		if cut, err := decodePNG(encoded[:rapid.IntRange(0, len(encoded)-1).Draw(t, "length")]); err == nil {
			t.Fatalf("a cut file decoded to %v", cut)
		}
	})
}
