# groff 1.23 lowers the case of a heading, escapes included, and then warns that
# it knows no such character. It does know these names in both cases.
/^\.S[hx] /{
s/Á/\\('A/g
s/É/\\('E/g
s/Í/\\('I/g
s/Ó/\\('O/g
s/Ú/\\('U/g
s/À/\\(`A/g
s/È/\\(`E/g
s/Ê/\\(^E/g
s/Ä/\\(:A/g
s/Ö/\\(:O/g
s/Ü/\\(:U/g
s/Ñ/\\(~N/g
s/Ç/\\(,C/g
# It also cuts off the first byte, which must not be half of an escape.
s/^\(\.S[hx]\) \\(/\1 \\\&\\(/
}
