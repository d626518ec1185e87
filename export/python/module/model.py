"""The data types of a contract and of a result."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple, TypedDict


class Step(NamedTuple):
    """One part of a selector: a tag, a test of an attribute, a combinator, :is() or :not()."""

    kind: str
    name: str = ""
    value: str = ""
    ignore_case: str = "never"  # Or "always", "html" (on HTML elements only) or "quirks" (without a modern doctype).
    inner: Sequence[Sequence[Step]] = ()


class Rule(NamedTuple):
    path: str  # The rule's path in the contract, such as require[0].
    kind: str
    written: str = ""
    selector: Sequence[Sequence[Step]] = ()
    pattern: str = ""  # The contract's JavaScript pattern, translated to Python's syntax for re.ASCII.
    minimum: int = 1
    maximum: int | None = None
    message: str = ""


class Contract(NamedTuple):
    sha256: str
    url: str | None
    encoding: str
    replaces_bad_bytes: bool
    max_bytes: int
    content_types: Sequence[str]
    scripting: bool
    root: Rule | None
    skip: Sequence[Rule]
    keep: Sequence[Rule]
    blocks: Sequence[Rule]
    inline: Sequence[Rule]
    strict_whitespace: bool
    links: bool
    images: bool
    require: Sequence[Rule]
    reject: Sequence[Rule]
    empty: Sequence[Rule]
    built_in_signs: bool
    allow: Sequence[str]
    strict: bool
    fields_left_out: Sequence[str]


class Finding(TypedDict, total=False):
    code: str
    severity: str
    message: str
    rule: str


class Content(TypedDict, total=False):
    text: str
    fields: dict[str, object]


class Result(Content, total=False):
    """The result of a check.

    Only a passing result has "text". The text of a failing page is under "partial": never use it as content.
    """

    status: str
    retryable: bool
    page: str
    partial: Content
    findings: list[Finding]
    meta: dict[str, object]


class RefusalError(Exception):
    """Stops a check at once. Checker catches it and turns it into a result."""

    def __init__(self, status: str, code: str, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.finding = finding(code, message, rule)


def finding(code: str, message: str, rule: str = "", severity: str = "error") -> Finding:
    made: Finding = {"code": code, "severity": severity, "message": message}
    if rule:
        made["rule"] = rule
    return made


def violation(code: str, message: str, rule: Rule) -> Finding:
    custom = re.sub(r"(?<=[^.!?])\Z", ".", rule.message.strip())
    return finding(code, f"{custom} {message}".lstrip(), rule.path)


def quote(text: str) -> str:
    return json.dumps(text if len(text) <= 80 else text[:79] + "…", ensure_ascii=False)


def has(pattern: str, text: str) -> bool:
    """Returns whether a pattern that was translated from JavaScript occurs in the text."""
    return re.search(pattern, text, re.ASCII) is not None


def names(words: str) -> frozenset[str]:
    return frozenset(words.split())
