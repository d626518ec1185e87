"""The text of some elements."""

from __future__ import annotations

from collections.abc import Sequence

from .model import Rule
from .selector import select
from .tables import BLOCKS, CONTRACT, HEADINGS, PREFORMATTED, SKIPPED
from .tree import Document, Element
from .writers import NormalizedWriter, StrictWriter


class TextRules:
    """The contract's text selectors, resolved against one page."""

    def __init__(self, document: Document, skip: Sequence[Rule]) -> None:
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

    def skips(self, element: Element) -> bool:
        return element in self.skip or (element.name in SKIPPED and element not in self.keep)

    def is_block(self, element: Element) -> bool:
        return element in self.blocks or (element.name in BLOCKS and element not in self.inline)


class Rendering:
    """Each root starts a line. Skip rules apply to what a root holds, never to the root."""

    def __init__(self, roots: Sequence[Element], rules: TextRules, is_strict: bool, has_images: bool) -> None:
        self.rules = rules
        self.has_images = has_images
        self.writer = StrictWriter() if is_strict else NormalizedWriter()
        self.headings: list[Element] = []
        self.skipped: list[Element] = []
        self.preformatted_depth = 0
        self.follows_digit = False
        self.open_script: Element | None = None  # A sup or sub that has had no text yet.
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
        if name == "img" and self.has_images:
            self.write(element.attributes.get("alt", ""))
        elif name in ("sub", "sup"):
            self.open_script = element
        elif name in HEADINGS:
            self.headings.append(element)
        elif name in PREFORMATTED:
            self.preformatted_depth += 1

    def leave(self, element: Element) -> None:
        if element is self.open_script:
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

    def edge(self, name: str = "", is_start: bool = False) -> None:
        self.writer.edge(name, is_start)
        self.follows_digit = False
