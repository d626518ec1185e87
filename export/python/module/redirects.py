"""Detects pages that only redirect the browser to another URL."""

from __future__ import annotations

import re

from .links import resolve_url
from .model import has
from .short_page import ShortPage, Sign, total_length_of
from .tables import (
    ANNOUNCEMENT,
    AUTOMATIC_CALL,
    CONDITION,
    DATA,
    LOAD_HANDLERS,
    LONG_DELAY,
    MAX_INSTANT_DELAY,
    MAX_INSTANT_TEXT,
    MAX_NOTICE_DELAY,
    MAX_NOTICE_TEXT,
    MAX_SCRIPT_STUB_TEXT,
    MAX_STUB_SCRIPT,
    MAX_UNSURE_DELAY,
    NAVIGATION,
    REFRESH_START,
    REFRESHES,
    RELOAD,
    SETS_COOKIE,
    STRING_OR_COMMENT,
    TIMER_QUOTE,
    UNKNOWN_URL,
)


def redirect_sign(short: ShortPage) -> Sign | None:
    length = total_length_of(passage for passage in short.passages if not passage.place.is_in_margin)
    if length > MAX_INSTANT_TEXT:
        return None
    has_data = bool(short.find_outside_margins(DATA))
    is_announced = any(has(ANNOUNCEMENT, text) for text in [short.title, *(passage.text for passage in short.prose)])
    places = [passage.place for passage in short.passages]
    has_link = any(place.control and place.control.name == "a" and not place.is_in_margin for place in places)

    for meta in short.find(REFRESHES):
        delay, target = refresh_of(meta.attributes["content"])
        is_instant = delay <= MAX_INSTANT_DELAY
        if not target or is_same_page(short, target, counts_query=is_instant):
            continue
        # If the page's URL is unknown, a relative target may be the page itself. A real redirect notice usually has a
        # link.
        max_delay = MAX_NOTICE_DELAY if short.page.url or resolve_url(target, None) or has_link else MAX_UNSURE_DELAY
        if is_instant or ((delay <= max_delay or is_announced) and length <= MAX_NOTICE_TEXT and not has_data):
            return Sign("redirect-page", "its <meta> refresh leads to another address")

    if length > MAX_SCRIPT_STUB_TEXT or has_data:
        return None
    for code in starting_code_of(short):
        if always_runs(RELOAD, code):
            if has(SETS_COOKIE, code):
                return Sign("bot-check", "it only sets a cookie and reloads")
        elif has(NAVIGATION, code) if is_announced else always_runs(NAVIGATION, code) and not has(LONG_DELAY, code):
            return Sign("redirect-page", "its script leads to another address")
    return None


def refresh_of(content: str) -> tuple[float, str]:
    start = re.match(REFRESH_START, content, re.ASCII)
    if not start:
        return 0, ""
    seconds = re.split(r"\D", start[0].lstrip())[0]
    return float(seconds or 0), re.sub(r"""["']\Z""", "", content[start.end() :].strip())


def is_same_page(short: ShortPage, target: str, counts_query: bool) -> bool:
    """The query can be ignored, because a page that reloads itself often changes it to bypass caches."""
    base = short.page.rules.base or resolve_url(UNKNOWN_URL, None)
    addresses = [resolve_url(url, base) for url in (short.page.url or "", target)]
    own, other = (one and (one.scheme, one.authority, one.path, counts_query and one.query) for one in addresses)
    return own == other


def starting_code_of(short: ShortPage) -> list[str]:
    handlers = [body.attributes["onload"] for body in short.find(LOAD_HANDLERS)]
    codes = [*(script.raw_text() for script in short.scripts), *handlers]
    return [code for code in codes if len(code) <= MAX_STUB_SCRIPT]


def always_runs(statement: str, code: str) -> bool:
    for pattern, replacement in ((AUTOMATIC_CALL, ";"), (TIMER_QUOTE, ";"), (STRING_OR_COMMENT, "")):
        code = re.sub(pattern, replacement, code, flags=re.ASCII)
    match = re.search(statement, code, re.ASCII)
    return match is not None and not has(CONDITION, code[: match.start()])
