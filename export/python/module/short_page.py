"""Describes the text and controls of a page with little text, for detecting error pages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from .model import Rule
from .page import Page
from .selector import select
from .tables import (
    BLOCKS,
    BUTTONS,
    HEADINGS,
    MARGINS,
    MAX_SHORT_PAGE_ELEMENTS,
    MAX_SHORT_PAGE_TEXT,
    RUNNING_SCRIPTS,
    SCRIPT_SPACE,
    SKIPPED,
)
from .tree import Element


class Sign(NamedTuple):
    code: str
    evidence: str


class Place(NamedTuple):
    """An element's context. The enclosing block, control or form may be the element itself."""

    block: Element
    control: Element | None = None  # The outermost button, link or select.
    form: Element | None = None
    is_in_heading: bool = False
    is_in_margin: bool = False


class Passage(NamedTuple):
    text: str  # In lower case.
    parent: Element
    place: Place

    @property
    def is_prose(self) -> bool:
        return not self.place.control and not self.place.is_in_margin


class ShortPage:
    def __init__(self, page: Page, elements: list[Element], texts: list[tuple[str, Element]]) -> None:
        self.page = page
        self.title = page.title.lower()
        self.elements = set(elements)
        self.buttons = self.find(BUTTONS)
        self.scripts = self.find(RUNNING_SCRIPTS)
        self.places = places_of(elements, set(self.buttons), set(self.find(MARGINS)))
        self.passages = [Passage(text.lower(), parent, self.places[parent]) for text, parent in texts]
        self.prose = [passage for passage in self.passages if passage.is_prose]

    def find(self, rule: Rule) -> list[Element]:
        return [element for element in select(self.page.document, rule.selector) if element in self.elements]

    def find_outside_margins(self, rule: Rule) -> list[Element]:
        return [element for element in self.find(rule) if not self.places[element].is_in_margin]

    def within(self, matches: Iterable[Element]) -> set[Element]:
        """Returns the given elements and all their descendants."""
        found = set(matches)
        for element in self.places:
            if element.parent in found:
                found.add(element)
        return found


def short_page_of(page: Page) -> ShortPage | None:
    """Returns None if the page is not short. The walk stops as soon as that is clear."""
    if len(page.normalized.encode("utf-16-le", "surrogatepass")) // 2 > 2 * MAX_SHORT_PAGE_TEXT:
        return None
    html = page.document.html
    elements: list[Element] = []
    texts: list[tuple[str, Element]] = []
    length = 0
    pending: list[tuple[Element | str, Element]] = [(html, html)]
    while pending:
        node, parent = pending.pop()
        if isinstance(node, Element):
            elements.append(node)
            if node.name not in SKIPPED:
                pending.extend((child, node) for child in reversed(node.children))
        elif own_length := length_of(node):
            length += own_length
            texts.append((node, parent))
        if length > MAX_SHORT_PAGE_TEXT or len(elements) > MAX_SHORT_PAGE_ELEMENTS:
            return None
    return ShortPage(page, elements, texts)


def places_of(elements: list[Element], buttons: set[Element], margins: set[Element]) -> dict[Element, Place]:
    places: dict[Element, Place] = {}
    for element in elements:
        name = element.name
        outer = places[element.parent] if element.parent else Place(element)
        is_link = name == "a" and ("href" in element.attributes or "onclick" in element.attributes)
        places[element] = Place(
            block=element if name in BLOCKS else outer.block,
            control=outer.control or (element if is_link or name == "select" or element in buttons else None),
            form=element if name == "form" else outer.form,
            is_in_heading=outer.is_in_heading or name in HEADINGS,
            is_in_margin=outer.is_in_margin or element in margins,
        )
    return places


def length_of(text: str) -> int:
    """Returns the length without whitespace, in UTF-16 code units as in html-contract itself."""
    return len(re.sub(SCRIPT_SPACE, "", text).encode("utf-16-le", "surrogatepass")) // 2


def total_length_of(passages: Iterable[Passage]) -> int:
    return sum(length_of(passage.text) for passage in passages)


def with_ancestors(elements: Iterable[Element]) -> set[Element]:
    """Returns the given elements and all their ancestors."""
    found: set[Element] = set()
    for start in elements:
        element: Element | None = start
        while element and element not in found:
            found.add(element)
            element = element.parent
    return found
