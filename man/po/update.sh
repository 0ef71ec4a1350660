#!/bin/sh
# usage: update.sh [--check]
#
# Writes the translated manual pages from the English ones and the .po files. A
# paragraph that has changed stays in English until its .po entry is translated.
# --check only tells whether that is due, and needs no po4a.
set -eu
cd "$(dirname "$0")/.."

sums() { sha256sum polder.1 polder-mcp.1 po/??.add po/??.po; }

if [ "${1:-}" = --check ]; then
	sums | cmp -s - po/sources.sha256 && exit
	echo "The translated manual pages are out of step. Run: make translations" >&2
	exit 1
fi

po4a --force po/po4a.cfg
for catalogue in po/??.po; do
	msgattrib --no-obsolete --no-wrap -o "$catalogue" "$catalogue"
	printf '%s: ' "man/$catalogue"
	msgfmt --statistics -o /dev/null "$catalogue"
done
# po4a fills paragraphs, and mdoc wants each sentence on a line of its own.
sed -i -E '/^[.]/! s/([[:alnum:])][.]) +/\1\n/g' ./??/*.1
sed -i -f po/headings.sed ./??/*.1
sums >po/sources.sha256
