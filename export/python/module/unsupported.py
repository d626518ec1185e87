"""Detects pages that need features this module lacks. The tests are rough, and fail a page when in doubt."""

from __future__ import annotations

import re

from .model import Finding, finding
from .page import Page
from .short_page import short_page_of, total_length_of
from .tables import (
    BUTTONS,
    CONTRACT,
    CSV_SAMPLE_ROWS,
    FORMAT_SAMPLE,
    HTML_TAGS,
    MAX_FRAME_PAGE_TEXT,
    MAX_UNNAMED_CAPTCHA_TEXT,
    PROLOG,
    QUOTED_CELL,
    START_TAG,
    TEXT_FIELDS,
    TYPICAL_HTML_TAGS,
)
from .tree import Element

STREAMED_PART = re.compile(r"""<!--\$[?~!]-->\s*<template|<template id=["']?[^\s>]*[BP]:""")
EMPTY_CLIENT_PART = re.compile(r"<!--\$!--><template[^<>]*(?:BAILOUT_TO_CLIENT|NO_SSR)[^<>]*></template><!--/\$-->")


def unsupported_findings(page: Page, source: str, encoding: str) -> list[Finding]:
    reason = unread_markup(page, source, encoding)
    advice = '"html-contract export wrapper" gives the full check.'
    if reason:
        return [finding("unsupported-page", f"The page has {reason}, which this module cannot read. {advice}")]
    sample = source[:FORMAT_SAMPLE]
    suspicions = [
        ("xml-as-html", "be XML", may_be_xml(sample)),
        ("csv-as-html", "be CSV", may_be_csv(sample)),
        ("swallowed-text", "lose text to a skipped element", any(map(contains_text, page.damaged()))),
        ("frame-page", "be little but a frame", CONTRACT.built_in_signs and may_be_frame(page, source)),
        ("", "be a captcha", CONTRACT.built_in_signs and may_be_captcha(page)),
    ]
    for doubt, what, is_suspected in suspicions:
        if is_suspected and doubt not in CONTRACT.allow:
            key = f"allow: [{doubt}]" if doubt else "builtInSigns: false"
            message = f'The page may {what}, and this module cannot tell. {advice} If the page is right, set "{key}".'
            return [finding("unsupported-page", message)]
    return []


def unread_markup(page: Page, source: str, encoding: str) -> str:
    if STREAMED_PART.search(EMPTY_CLIENT_PART.sub("", source)):
        return "parts that React streams"
    if any(element.kind == "template" and "shadowrootmode" in element.attributes for element in page.document.elements):
        return "a declarative shadow root"
    skipped = set(page.rendering.skipped)
    pending = list(page.roots)
    while pending:
        element = pending.pop()
        href = element.attributes.get("href", "") if CONTRACT.links else ""
        if "/cdn-cgi/l/email-protection" in href or "data-cfemail" in element.attributes:
            return "a protected e-mail address in its text"
        if not encoding.startswith("utf-") and not href.partition("#")[0].partition("?")[2].isascii():
            return f"a link whose query is sent in {encoding}"
        pending.extend(child for child in element.children if isinstance(child, Element) and child not in skipped)
    return ""


def may_be_xml(sample: str) -> bool:
    prolog = re.match(PROLOG, sample, re.ASCII)
    if not prolog or "<!doctype html" in prolog[0].lower():
        return False
    matches = re.finditer(START_TAG, sample[prolog.end() :], re.ASCII)
    tags = {match[0][1:].lower() for match in matches if not match[0].startswith("<!")}
    return sum(tag not in HTML_TAGS and "-" not in tag for tag in tags) > len(tags & TYPICAL_HTML_TAGS)


def may_be_csv(sample: str) -> bool:
    if sample.lstrip().startswith("<"):
        return False
    lines = re.findall(r"[^\r\n]+", re.sub(QUOTED_CELL, "cell", sample))[:CSV_SAMPLE_ROWS]
    return any(sum(delimiter in line for line in lines) > max(1, len(lines) / 2) for delimiter in ",;\t|")


def contains_text(element: Element) -> bool:
    return any(
        (node if isinstance(node, str) else "").strip()
        for child in element.children
        for node in (child.walk() if isinstance(child, Element) else [child])
    )


def may_be_frame(page: Page, source: str) -> bool:
    if not page.normalized and "<frameset" in source.lower():
        return True
    has_iframe = any(element.name == "iframe" and element not in page.rules.skip for element in page.rendering.skipped)
    if not has_iframe and not re.search(r"<(?:object|embed)\s", source, re.IGNORECASE):
        return False
    short = short_page_of(page)
    if not short:
        return len(page.normalized) <= MAX_FRAME_PAGE_TEXT
    in_roots = short.within(page.roots)
    own = (passage for passage in short.passages if passage.parent in in_roots and not passage.place.is_in_margin)
    return total_length_of(own) <= MAX_FRAME_PAGE_TEXT


def may_be_captcha(page: Page) -> bool:
    short = short_page_of(page)
    if not short or total_length_of(short.prose) > MAX_UNNAMED_CAPTCHA_TEXT:
        return False
    has_image = any(element.name == "img" and not place.is_in_margin for element, place in short.places.items())
    return has_image and len(short.find_outside_margins(TEXT_FIELDS)) == 1 and bool(short.find_outside_margins(BUTTONS))
