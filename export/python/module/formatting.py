"""Reopens formatting elements, such as <a> and <b>, that were left open when their block ended."""

from __future__ import annotations

from itertools import takewhile

from .model import names
from .stack import SCOPE, SPECIAL, OpenElements
from .tree import Element

FORMATTING = names("a b big code em font i nobr s small strike strong tt u")


class FormattingElements(OpenElements):
    def active(self, name: str) -> list[Element]:
        """Returns the active formatting elements with this name since the last marker, latest first."""
        entries = list(takewhile(bool, reversed(self.formatting)))
        self.count_search(len(entries))
        return [entry for entry in entries if entry and entry.name == name]

    def push_formatting(self, element: Element) -> None:
        for earliest in [entry for entry in self.active(element.name) if entry.attributes == element.attributes][2:]:
            self.formatting.remove(earliest)
        self.formatting.append(self.push(element))

    def reopen_formatting(self) -> None:
        closed = []
        while self.formatting and (entry := self.formatting[-1]) and entry not in self.members:
            closed.append(entry)
            self.formatting.pop()
        self.formatting.extend(self.push(entry.copy()) for entry in reversed(closed))

    def close_formatting(self, name: str) -> None:
        """The standard's adoption agency algorithm."""
        for _ in range(8):
            active = self.active(name)
            if not active:
                self.close({name}, SPECIAL)
                return
            element = active[0]
            if element in self.members:
                if not self.find({name}, SCOPE):
                    return
                block = next((inner for inner in self.stack[self.index_of(element) :] if inner.kind in SPECIAL), None)
                if block:
                    self.move_inside(element, block)
                    continue
                self.pop_through(element)
            self.formatting.remove(element)
            return

    def move_inside(self, element: Element, block: Element) -> None:
        """Turns <b><p>text into <b></b><p><b>text."""
        start = self.index_of(element)
        moved, bookmark = block, element
        for count, between in enumerate(reversed(self.stack[start + 1 : self.index_of(block)])):
            index = self.index_of(between)
            self.remove(between)
            if between not in self.formatting:
                continue
            if count >= 3:
                self.formatting.remove(between)
                continue
            copy = self.formatting[self.formatting.index(between)] = between.copy()
            self.enter(copy, index)
            if moved is block:
                bookmark = copy
            copy.add(moved)
            moved = copy
        self.place(moved, self.stack[start - 1])
        inner = element.copy()
        inner.children, block.children = block.children, []
        for child in inner.children:
            if isinstance(child, Element):
                child.parent = inner
        block.add(inner)
        self.formatting.insert(self.formatting.index(bookmark) + 1, inner)
        self.formatting.remove(element)
        self.remove(element)
        self.enter(inner, self.index_of(block) + 1)
