package credential

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// CheckTOTP returns why codes cannot be made from seed, if they cannot.
func CheckTOTP(seed string) error {
	_, err := code(seed, time.Unix(0, 0))
	return err
}

// code returns the code of RFC 6238 for that moment. It reads the address
// itself, since otp.Key falls back to defaults on a setting that it does not
// know, and wrong codes lock accounts.
func code(seed string, now time.Time) (string, error) {
	settings := url.Values{"secret": {seed}}
	if strings.Contains(seed, ":") {
		head, query, _ := strings.Cut(strings.TrimSpace(seed), "?")
		var err error
		if settings, err = url.ParseQuery(query); err != nil || !strings.HasPrefix(strings.ToLower(head), "otpauth://totp") {
			return "", errors.New("its totp is neither an otpauth://totp/ address nor a base32 seed")
		}
	}
	algorithm, known := map[string]otp.Algorithm{
		"": otp.AlgorithmSHA1, "SHA1": otp.AlgorithmSHA1, "SHA256": otp.AlgorithmSHA256, "SHA512": otp.AlgorithmSHA512,
	}[strings.ToUpper(settings.Get("algorithm"))]
	digits, digitsErr := strconv.ParseUint(cmp.Or(settings.Get("digits"), "6"), 10, 8)
	period, periodErr := strconv.ParseUint(cmp.Or(settings.Get("period"), "30"), 10, 16)
	if !known || digitsErr != nil || digits < 6 || digits > 8 || periodErr != nil || period == 0 || settings.Has("encoder") {
		return "", errors.New("its totp has an algorithm, digits, period or encoder that is not supported")
	}
	// Sites show a seed in groups, for copying by hand.
	secret := strings.NewReplacer(" ", "", "-", "", "=", "").Replace(settings.Get("secret"))
	current, err := totp.GenerateCodeCustom(secret, now, totp.ValidateOpts{
		Period: uint(period), Digits: otp.Digits(digits), Algorithm: algorithm,
	})
	// Anything as short as a code is one, pasted in place of the seed.
	if err != nil || len(secret) < 10 {
		return "", errors.New("the seed of its totp is not base32, or is too short")
	}
	return current, nil
}
