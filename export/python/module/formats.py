"""Detects web archives, JSON and XML, which would otherwise be parsed as HTML without any error."""

from __future__ import annotations

import re

from .model import Finding, RefusalError, finding, has
from .tables import (
    ARCHIVES,
    BOM_AND_NULS,
    CONTRACT,
    DOUBT_MESSAGES,
    FEED_ROOTS,
    FORMAT_SAMPLE,
    HTML_TAGS,
    JSON_END,
    JSON_START,
    MAX_CUT_TOKEN,
    PROLOG,
    XHTML,
)


def check_is_no_archive(data: bytes) -> None:
    start = re.sub(BOM_AND_NULS, "", data[:FORMAT_SAMPLE].decode("latin-1"))
    for pattern, what in ARCHIVES.items():
        if has(pattern, start):
            raise RefusalError("invalid-input", "web-archive", f"Expected a page, but found {what}.")


def format_doubts(source: str) -> list[Finding]:
    # The sample is measured in UTF-16 code units, as in html-contract itself.
    units = source[:FORMAT_SAMPLE].encode("utf-16-le", "surrogatepass")[: 2 * FORMAT_SAMPLE]
    sample = re.sub(r"[\U00010000-\U0010ffff]", "\ufffd\ufffd", units.decode("utf-16-le", "replace"))
    code = "json-as-html" if is_json(sample) else "xml-as-html" if is_xml(sample) else ""
    return [finding(code, DOUBT_MESSAGES[code])] if code and code not in CONTRACT.allow else []


def is_json(sample: str) -> bool:
    match = re.match(JSON_START, sample, re.ASCII)
    length = match.end() if match else 0
    return length > FORMAT_SAMPLE - MAX_CUT_TOKEN or (length == len(sample) and has(JSON_END, sample))


def is_xml(sample: str) -> bool:
    prolog = re.match(PROLOG, sample, re.ASCII)
    if not prolog:
        return False
    root_tag = sample[prolog.end() + 1 :].partition(">")[0]
    root = re.split(r"[\s/]", root_tag)[0].lower()
    is_declared = "<?xml" in prolog[0]
    # Some HTML pages start with inline SVG icons.
    is_html = not is_declared if root == "svg" else root in HTML_TAGS
    if is_html or has(XHTML, prolog[0] + root_tag):
        return False
    return is_declared or root in FEED_ROOTS or "xmlns" in root_tag
