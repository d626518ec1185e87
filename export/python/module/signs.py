"""Built-in signs of pages that are not the page. Each needs the page to have little text."""

from __future__ import annotations

import re

from .model import Finding, finding, quote
from .page import Page
from .selector import select
from .tables import (
    CHALLENGE_MARKUP,
    MAX_ERROR_PAGE_TEXT,
    MAX_SHELL_TEXT,
    MOUNT_POINTS,
    PLACEHOLDER,
    RUNNING_SCRIPTS,
    TITLE_SEPARATOR,
    WORDINGS,
)


def is_short(page: Page, limit: int) -> bool:
    def fits(text: str) -> bool:
        return len(text.encode("utf-16-le", "surrogatepass")) <= 2 * limit

    return fits(page.normalized) and fits(page.whole.normalized)


def error_page_sign(page: Page) -> Finding | None:
    def sign(kind: str, evidence: str) -> Finding:
        message = f'This looks like {kind}: {evidence}. If it is the real page, set "builtInSigns: false".'
        return finding("bot-check" if kind == "a bot check" else "server-error-page", message, "builtInSigns")

    if not is_short(page, MAX_ERROR_PAGE_TEXT):
        return None
    headings = page.whole.headings
    for kind, wording in WORDINGS.items():
        if any(re.search(wording, part, re.ASCII) for part in re.split(TITLE_SEPARATOR, page.title)):
            return sign(kind, f"its title is {quote(page.title)}")
        if headings and re.search(wording, headings[0], re.ASCII):
            return sign(kind, f"its first heading is {quote(headings[0])}")
    challenges = select(page.document, CHALLENGE_MARKUP.selector)
    return sign("a bot check", f"it has a challenge's <{challenges[0].name}>") if challenges else None


def shell_sign(page: Page) -> Finding | None:
    """Only asked of a page that failed its contract."""
    document = page.document
    if not is_short(page, MAX_SHELL_TEXT) or not select(document, RUNNING_SCRIPTS.selector):
        return None
    texts = [page.whole.normalized, *map(page.whole.line_of, select(document, MOUNT_POINTS.selector))]
    asks_for_scripts = not page.whole.headings and any(
        element.name == "noscript" and "javascript" in element.raw_text().lower() for element in document.elements
    )
    if not asks_for_scripts and not any(re.search(PLACEHOLDER, text, re.ASCII) for text in texts):
        return None
    message = (
        "The page is an application shell: scripts would add its content, and none is run. "
        "Save it from a browser, or read the data that it embeds or fetches."
    )
    return finding("application-shell", message, "builtInSigns")
