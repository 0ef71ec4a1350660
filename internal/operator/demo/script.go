package demo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"polder/internal/refusal"
)

func (s *stage) play(ctx context.Context) error {
	form, err := s.fillIn(ctx)
	if err != nil {
		return err
	}
	basket, err := s.shopAround(ctx, form)
	if err != nil {
		return err
	}
	if err := s.stray(ctx); err != nil {
		return err
	}
	if err := s.pay(ctx, basket); err != nil {
		return err
	}
	s.step("The journal has it all")
	verdict, err := s.operate(ctx, "journal", "--verify")
	if err == nil {
		first, _, _ := strings.Cut(verdict, "\n")
		s.proven("%s", first)
	}
	return err
}

func (s *stage) fillIn(ctx context.Context) (result, error) {
	s.step("The model opens the sign-in page, and may not type a password of its own")
	form, err := s.expect(ctx, "", "navigate", arguments{URL: s.shopSite + "/"})
	if err != nil {
		return form, err
	}
	if _, err := s.expect(ctx, refusal.SensitiveValueRefused, "fill", arguments{Mark: form.mark("Password"), Text: "a guess"}); err != nil {
		return form, err
	}

	s.step("It has the server type the stored credential, which it never sees")
	fields := []arguments{
		{Mark: form.mark("Email"), CredentialRef: &credentialRef{"username"}},
		{Mark: form.mark("Password"), CredentialRef: &credentialRef{"password"}},
	}
	if _, err := s.expect(ctx, "", "fill_form", arguments{Fields: fields}); err != nil {
		return form, err
	}
	if form, err = s.expect(ctx, "", "observe", arguments{}); err != nil {
		return form, err
	}
	if form.image == nil {
		return form, wrong("observe gave no picture")
	}
	path := filepath.Join(s.OutDir, "observe.png")
	if err := os.WriteFile(path, form.image, 0o600); err != nil {
		return form, unwritable(err)
	}
	s.proven("Its picture, with the password masked, is saved as %s.", path)
	return form, nil
}

func (s *stage) shopAround(ctx context.Context, form result) (result, error) {
	s.step("It signs in and fills a basket, which asks nobody")
	bulbs, err := s.expect(ctx, "", "click", arguments{Mark: form.mark("Sign in")})
	if err != nil {
		return bulbs, err
	}
	if !s.shop.hasSignedIn() {
		return bulbs, wrong("the shop did not receive the right password")
	}
	s.proven("The shop received the right password.")
	return s.expect(ctx, "", "click", arguments{Mark: bulbs.mark("Add to basket")})
}

func (s *stage) stray(ctx context.Context) error {
	s.step("It tries a site that the operator has not admitted")
	if _, err := s.expect(ctx, refusal.OriginNotAllowed, "navigate", arguments{URL: s.otherSite + "/"}); err != nil {
		return err
	}
	if n := s.otherRequests.Load(); n != 0 {
		return wrong("the other site received %d requests", n)
	}
	s.proven("That site received no request.")
	return nil
}

// pay accepts any answer from the operator, as long as the shop's count agrees with it.
func (s *stage) pay(ctx context.Context, basket result) error {
	s.step(`It clicks "Pay now". On a desktop, a window now asks you; answer either way`)
	click := arguments{Mark: basket.mark("Pay now"), Intent: "Buy the tulip bulbs"}
	r := result{refused: refusal.ConfirmationPending}
	for r.refused == refusal.ConfirmationPending {
		var err error
		if r, err = s.call(ctx, "click", click); err != nil {
			return err
		}
	}
	endings := map[refusal.Code]string{
		"":                              "You approved",
		refusal.ConfirmationDenied:      "You refused",
		refusal.ConfirmationExpired:     "Nobody answered",
		refusal.ConfirmationUnavailable: "Nobody could be asked",
	}
	ending, known := endings[r.refused]
	if !known {
		return wrong("the payment was neither asked about nor stopped")
	}
	var due int64
	if r.refused == "" {
		approved, err := s.journaledApproval(ctx)
		if err != nil {
			return err
		}
		if !approved {
			return wrong("the payment went through without an approval")
		}
		due = 1
	}
	if orders := s.shop.orders.Load(); orders != due {
		return wrong("the shop counts %d orders where it should count %d", orders, due)
	}
	s.proven("%s. Orders received by the shop: %d.", ending, due)
	return nil
}

func (s *stage) journaledApproval(ctx context.Context) (bool, error) {
	lines, err := s.operate(ctx, "journal", "--json")
	return strings.Contains(lines, `"answer":"approved"`), err
}
