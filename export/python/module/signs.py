"""Detects error pages, bot checks and empty application shells. Only pages with little text can match."""

from __future__ import annotations

import re

from .model import Finding, finding, has, quote
from .page import Page
from .redirects import redirect_sign
from .selector import select
from .short_page import ShortPage, Sign, short_page_of
from .tables import (
    CHALLENGE_MARKUP,
    CHALLENGE_SCRIPT,
    MAX_ERROR_PAGE_TEXT,
    MAX_SHELL_TEXT,
    MOUNT_POINTS,
    PLACEHOLDER,
    RUNNING_SCRIPTS,
    SIGN_MESSAGES,
    TITLE_SEPARATOR,
    WORDINGS,
)
from .walls import captcha_sign, consent_sign


def is_short(page: Page, limit: int) -> bool:
    def fits(text: str) -> bool:
        return len(text.encode("utf-16-le", "surrogatepass")) <= 2 * limit

    return fits(page.normalized) and fits(page.whole.normalized)


def error_page_sign(page: Page) -> Finding | None:
    short = short_page_of(page)
    if not short:
        return None
    sign = known_page_sign(short) or redirect_sign(short) or captcha_sign(short) or consent_sign(short)
    return finding(sign.code, SIGN_MESSAGES[sign.code].format(sign.evidence), "builtInSigns") if sign else None


def known_page_sign(short: ShortPage) -> Sign | None:
    """Detects the wording or markup of common server errors and bot challenges."""
    page = short.page
    if not is_short(page, MAX_ERROR_PAGE_TEXT):
        return None
    headings = page.whole.headings
    for code, wording in WORDINGS.items():
        if any(has(wording, part) for part in re.split(TITLE_SEPARATOR, page.title)):
            return Sign(code, f"its title is {quote(page.title)}")
        if headings and has(wording, headings[0]):
            return Sign(code, f"its first heading is {quote(headings[0])}")
        if has(wording, page.whole.normalized):
            return Sign(code, f"all that it says is {quote(page.whole.normalized)}")
    challenges = select(page.document, CHALLENGE_MARKUP.selector)
    challenges += [script for script in short.scripts if has(CHALLENGE_SCRIPT, script.raw_text())]
    return Sign("bot-check", f"it has a challenge's <{challenges[0].name}>") if challenges else None


def shell_sign(page: Page) -> Finding | None:
    """Detects a page whose content scripts would add. Called only for a page that failed its contract."""
    document = page.document
    if not is_short(page, MAX_SHELL_TEXT) or not select(document, RUNNING_SCRIPTS.selector):
        return None
    texts = [page.whole.normalized, *map(page.whole.line_of, select(document, MOUNT_POINTS.selector))]
    asks_for_scripts = not page.whole.headings and any(
        element.name == "noscript" and "javascript" in element.raw_text().lower() for element in document.elements
    )
    if not asks_for_scripts and not any(has(PLACEHOLDER, text) for text in texts):
        return None
    message = (
        "The page is an application shell: scripts would add its content, and none is run. "
        "Save it from a browser, or read the data that it embeds or fetches."
    )
    return finding("application-shell", message, "builtInSigns")
