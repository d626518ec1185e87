"""Applies the contract's rules to a parsed page, and decides its status."""

from __future__ import annotations

from .model import Finding, Rule, finding, quote, violation
from .page import Page
from .search import count_matches
from .signs import error_page_sign, shell_sign
from .tables import CONTRACT, DOUBT_MESSAGES
from .unsupported import unsupported_findings


def judge(page: Page, source: str, encoding: str, findings: list[Finding]) -> str:
    """Returns the status. Findings are appended as they arise, so that a timeout loses none."""
    markers = rejections(page)
    findings.extend(markers)
    if markers:
        return "error-page"

    if not any(found["severity"] == "error" for found in findings):
        findings.extend(unsupported_findings(page, source, encoding))
    findings.extend(page.warnings())
    if CONTRACT.root and page.is_root_missing:
        message = f"The root {quote(CONTRACT.root.written)} matches nothing."
        findings.append(violation("missing-root", message, CONTRACT.root))
    elif not page.normalized:
        findings.append(finding("empty-text", "Expected some text, but none was extracted.", "text"))
    for rule in CONTRACT.require:
        # If the root is missing there is no text, so only selector rules can be checked.
        if (rule.kind == "select" or not page.is_root_missing) and (failure := failure_of(page, rule)):
            findings.append(violation(*failure, rule))
    has_replacements = "\ufffd" in page.text and any(found["code"] == "decode-replaced" for found in findings)
    if has_replacements and "undecodable-text" not in CONTRACT.allow:
        findings.append(finding("undecodable-text", DOUBT_MESSAGES["undecodable-text"], "input.onDecodeError"))
    if all(found["severity"] != "error" for found in findings):
        return "empty" if any(count_matches(page, rule, whole=True) for rule in CONTRACT.empty) else "ok"

    shell = shell_sign(page) if CONTRACT.built_in_signs else None
    if shell:
        findings.insert(0, shell)
    return "needs-browser" if shell else "contract-failed"


def rejections(page: Page) -> list[Finding]:
    markers = []
    for rule in CONTRACT.reject:
        if count_matches(page, rule):
            what = {"pattern": "a match for", "select": "an element matching"}.get(rule.kind, f"the {rule.kind}")
            message = f"Found {what} {quote(rule.written)}, which marks an error page."
            markers.append(violation("rejected", message, rule))
    sign = error_page_sign(page) if CONTRACT.built_in_signs and not markers else None
    return [sign] if sign else markers


def failure_of(page: Page, rule: Rule) -> tuple[str, str] | None:
    """Returns the finding's code and message if a `require` rule fails, or None if it passes."""
    if rule.kind == "minLength":
        message = f"Expected at least {rule.minimum} characters of text, but found {len(page.text)}."
        return ("text-too-short", message) if len(page.text) < rule.minimum else None
    if rule.kind == "maxLineLength":
        longest = max(map(len, page.text.split("\n")))
        message = f"Expected lines of at most {rule.maximum} characters, but found one of {longest}."
        return ("line-too-long", message) if longest > (rule.maximum or 0) else None
    count = count_matches(page, rule)
    if rule.kind in ("heading", "text"):
        return None if count else (f"missing-{rule.kind}", f"{rule.kind.title()} {quote(rule.written)} not found.")
    if rule.maximum is not None and count > rule.maximum:
        return "too-many-matches", count_message(rule, "at most", rule.maximum, count)
    if count < rule.minimum:
        missing = "missing-pattern" if rule.kind == "pattern" else "missing-element"
        return "too-few-matches" if count else missing, count_message(rule, "at least", rule.minimum, count)
    return None


def count_message(rule: Rule, bound: str, limit: int, count: int) -> str:
    subject = f"/{rule.written}/" if rule.kind == "pattern" else quote(rule.written)
    return (
        f"Expected {bound} {limit} {'match' if limit == 1 else 'matches'} for {subject}, but found {count or 'none'}."
    )
