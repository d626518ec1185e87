"""Counts the matches of a rule's selector, pattern or phrase."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from .model import RefusalError, Rule
from .page import Page
from .selector import select
from .tables import SCRIPT_SPACE
from .writers import normalize_line

PATTERN_SECONDS = 2


def count_matches(page: Page, rule: Rule, whole: bool = False) -> int:
    """With `whole`, a phrase does not match inside a number: "0 jobs" is not found in "10 jobs"."""
    if rule.kind == "select":
        return len(select(page.document, rule.selector))
    if rule.kind == "pattern":
        return count_pattern(page.text, rule)
    line = fold_case(normalize_line(rule.written))
    phrase = f"{SCRIPT_SPACE}+".join(map(re.escape, line.split(" ")))
    if whole:
        before = "(?<![0-9])(?<![0-9][.,])" if "0" <= line[0] <= "9" else ""
        phrase = before + phrase + ("(?![.,]?[0-9])" if "0" <= line[-1] <= "9" else "")
    texts = page.headings if rule.kind == "heading" else [page.title if rule.kind == "title" else page.normalized]
    return int(any(re.search(phrase, fold_case(text)) for text in texts))


def fold_case(text: str) -> str:
    """Folds case as JavaScript does, one character to one character, so "ß" does not become "ss"."""
    forms = {letter: (letter.casefold(), letter.lower(), letter) for letter in set(text)}
    return text.translate({ord(letter): min(folded, key=len) for letter, folded in forms.items()})


def count_pattern(text: str, rule: Rule) -> int:
    pattern = re.compile(rule.pattern, re.ASCII)
    count = position = 0
    with time_limit(rule):
        # finditer is not used, because JavaScript, unlike Python, skips a character after an empty match.
        while position <= len(text) and (match := pattern.search(text, position)):
            count += 1
            position = max(match.end(), match.start() + 1)
            if rule.maximum is None and count >= rule.minimum:
                break
    return count


@contextmanager
def time_limit(rule: Rule) -> Iterator[None]:
    """Stops a runaway pattern.

    Only a signal can do that, so there is no limit on Windows or outside the main thread.
    """

    def stop(*_: object) -> None:
        message = f"The pattern of {rule.path} did not finish within {PATTERN_SECONDS} s and was stopped."
        advice = "Avoid nested repetition such as (a+)+."
        raise RefusalError("contract-failed", "pattern-timeout", f"{message} {advice}", rule.path)

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # Use the CPU-time timer, so that the caller's own signal.alarm() is not disturbed.
    handler = signal.signal(signal.SIGVTALRM, stop)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, PATTERN_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)
