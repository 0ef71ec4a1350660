package capture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyPictureDecodesToItsOwnPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pixels := image.NewRGBA(image.Rect(0, 0, rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(1, 9).Draw(t, "height")))
		for i := range len(pixels.Pix) / 4 {
			rgb := rapid.Uint32().Draw(t, "pixel")
			pixels.Set(i%pixels.Rect.Dx(), i/pixels.Rect.Dx(), color.RGBA{uint8(rgb), uint8(rgb >> 8), uint8(rgb >> 16), 0xff})
		}
		encoded, err := (&Picture{pixels: pixels}).PNG()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := png.Decode(bytes.NewReader(encoded))
		if err != nil || !bytes.Equal(decoded.(*image.RGBA).Pix, pixels.Pix) {
			t.Fatalf("decoded %v (%v), want %v", decoded, err, pixels)
		}
	})
}
