"""One page's text, headings and title."""

from __future__ import annotations

import re
from functools import cached_property

from .links import base_of
from .model import Finding, finding
from .render import Rendering, TextRules
from .selector import select
from .tables import CONTRACT, OPTIONAL_END_TAGS, VOID_ELEMENTS
from .tree import Document, Element
from .writers import normalize_line

MAX_DAMAGE_WARNINGS = 20


class Page:
    def __init__(self, document: Document, url: str | None, is_whole: bool = False) -> None:
        """If `is_whole` is true, the contract's text.root and text.skip are ignored."""
        self.document = document
        self.url = url
        root = None if is_whole else CONTRACT.root
        matches = outermost(document, set(select(document, root.selector))) if root else []
        self.is_root_missing = root is not None and not matches
        # If the root is missing, use the whole page, so that the `reject` rules can still match.
        self.roots = matches or [document.html]
        self.rules = TextRules(document, () if is_whole else CONTRACT.skip, base_of(document, url))
        self.rendering = Rendering(self.roots, self.rules, CONTRACT.strict_whitespace)
        self.text = self.rendering.text

    @cached_property
    def normalized(self) -> str:
        if not CONTRACT.strict_whitespace:
            return self.text
        return Rendering(self.roots, self.rules, is_strict=False).text

    @cached_property
    def whole(self) -> Page:
        return Page(self.document, self.url, is_whole=True) if CONTRACT.root or CONTRACT.skip else self

    @cached_property
    def headings(self) -> list[str]:
        return [self.line_of(heading) for heading in self.rendering.headings]

    @cached_property
    def title(self) -> str:
        titles = (element for element in [*self.rendering.skipped, *self.document.elements] if element.kind == "title")
        return next((normalize_line(title.raw_text()) for title in titles), "")

    def line_of(self, element: Element) -> str:
        text = Rendering([element], self.rules, is_strict=False, is_bare=True).text
        return re.sub(r"[\t\n]+", " ", text).strip(" \v")

    def damaged(self) -> list[Element]:
        """Returns the skipped elements that extend past their intended end, and so may hide text."""
        return [element for element in self.rendering.skipped if swallows(element) or is_unclosed(element)]

    def warnings(self) -> list[Finding]:
        """Returns warnings for broken markup that hides text, and for links that stay relative."""
        warnings = []
        for element in self.damaged()[:MAX_DAMAGE_WARNINGS]:
            name, line, rule = element.name, element.line, self.rules.skip.get(element, "")
            if swallows(element):
                message = f"HTML ignores the slash in <{name}/> on line {line}, so what follows is skipped with it."
                warnings.append(finding("self-closing-ignored", message, rule, "warning"))
            else:
                message = f"No </{name}> closes the <{name}> on line {line}, so what follows is skipped with it."
                warnings.append(finding("unclosed-skip", message, rule, "warning"))
        if self.rendering.has_relative_links:
            message = 'Relative links are written as they stand. Set "url" in the contract to make them absolute.'
            warnings.append(finding("relative-link", message, "text.links", "warning"))
        return warnings


def swallows(element: Element) -> bool:
    return element.is_self_closing and element.is_html and bool(element.children)


def is_unclosed(element: Element) -> bool:
    needs_end_tag = element.line > 0 and element.name not in VOID_ELEMENTS and element.name not in OPTIONAL_END_TAGS
    return needs_end_tag and not element.is_closed and not element.is_self_closing


def outermost(document: Document, matches: set[Element]) -> list[Element]:
    covered: set[Element] = set()
    for element in document.elements:
        if element.parent in matches or element.parent in covered:
            covered.add(element)
    return [element for element in document.elements if element in matches and element not in covered]
