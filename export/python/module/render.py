"""Renders elements as text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .links import Address, percent_encode, resolve_url
from .model import Rule
from .selector import select
from .tables import BLOCKS, CONTRACT, HEADINGS, PREFORMATTED, SCRIPT_SPACE, SKIPPED
from .tree import Document, Element
from .writers import NormalizedWriter, StrictWriter


class TextRules:
    """The contract's text selectors, resolved against one page."""

    def __init__(self, document: Document, skip: Sequence[Rule], base: Address | None) -> None:
        def matches(rules: Sequence[Rule]) -> dict[Element, str]:
            return {element: rule.path for rule in reversed(rules) for element in select(document, rule.selector)}

        self.skip = matches(skip)
        self.keep = matches(CONTRACT.keep)
        self.blocks = matches(CONTRACT.blocks)
        self.inline = matches(CONTRACT.inline)
        self.preformatted: set[Element] = set()
        for element in document.elements:
            if document.is_plain or element.name in PREFORMATTED or element.parent in self.preformatted:
                self.preformatted.add(element)
        self.is_plain = document.is_plain
        self.base = base

    def skips(self, element: Element) -> bool:
        return element in self.skip or (element.name in SKIPPED and element not in self.keep)

    def is_block(self, element: Element) -> bool:
        return element in self.blocks or (element.name in BLOCKS and element not in self.inline)


class Rendering:
    """The text of some root elements, each starting a line. Skip rules apply only to a root's descendants."""

    def __init__(self, roots: Sequence[Element], rules: TextRules, is_strict: bool, is_bare: bool = False) -> None:
        """If `is_bare` is true, links and images are omitted regardless of the contract."""
        self.rules = rules
        self.has_images = CONTRACT.images and not is_bare
        self.has_links = CONTRACT.links and not is_bare
        self.has_relative_links = False
        self.link_has_label: list[bool] = []  # One entry for each open link.
        self.writer = StrictWriter() if is_strict else NormalizedWriter()
        self.headings: list[Element] = []
        self.skipped: list[Element] = []
        self.preformatted_depth = 0
        self.follows_digit = False
        self.open_script: Element | None = None  # An open sup or sub that has no text yet.
        for root in roots:
            self.walk(root)
        self.text = self.writer.finish()

    def walk(self, root: Element) -> None:
        self.edge()
        self.preformatted_depth = int(root in self.rules.preformatted)
        self.enter(root)
        path = [(root, iter(root.children))]
        while path:
            node = next(path[-1][1], None)
            if node is None:
                self.leave(path.pop()[0])
            elif isinstance(node, str):
                self.write(node)
            elif self.rules.skips(node):
                self.skipped.append(node)
                if self.rules.is_block(node):
                    self.edge()
            else:
                self.enter(node)
                path.append((node, iter(node.children)))

    def enter(self, element: Element) -> None:
        name = element.name
        if self.rules.is_block(element):
            self.edge(name, is_start=True)
        if name == "a" and self.has_links:
            self.link_has_label.append(False)
        elif name == "img" and self.has_images:
            self.write(element.attributes.get("alt", ""))
        elif name in ("sub", "sup"):
            self.open_script = element
        elif name in HEADINGS:
            self.headings.append(element)
        elif name in PREFORMATTED:
            self.preformatted_depth += 1

    def leave(self, element: Element) -> None:
        if element.name == "a" and self.has_links:
            self.write_address(element.attributes.get("href"), self.link_has_label.pop())
        elif element is self.open_script:
            self.open_script = None
        elif element.name in PREFORMATTED:
            self.preformatted_depth -= 1
        if self.rules.is_block(element) and not (element.name == "body" and self.rules.is_plain):
            self.edge(element.name)

    def write(self, text: str) -> None:
        if not text:
            return
        # Otherwise 7<sup>50</sup> would read as 750.
        if self.open_script and self.follows_digit and text[0].isdecimal():
            self.writer.write(" ", keeps_newlines=False)
        self.open_script = None
        self.writer.write(text, keeps_newlines=self.preformatted_depth > 0)
        self.follows_digit = text[-1].isdecimal()
        if self.link_has_label and not re.fullmatch(f"{SCRIPT_SPACE}*", text):
            self.link_has_label[-1] = True

    def write_address(self, href: str | None, has_label: bool) -> None:
        url = None if href is None else resolve_url(href, self.rules.base)
        if href is None or (url and url.scheme == "javascript"):
            return
        self.has_relative_links |= not url and not self.rules.base
        trimmed = re.sub(rf"\A{SCRIPT_SPACE}+", "", re.sub(rf"\A{SCRIPT_SPACE}+", "", href[::-1])[::-1])
        address = url or re.sub(SCRIPT_SPACE, lambda space: percent_encode(space[0], " "), trimmed)
        if has_label:
            self.writer.extend(f" <{address}>")
        else:
            self.writer.write(f" <{address}>", keeps_newlines=False)
        self.follows_digit = False

    def edge(self, name: str = "", is_start: bool = False) -> None:
        self.writer.edge(name, is_start)
        self.follows_digit = False
