"""The page as a tree. No walk over it is recursive."""

from __future__ import annotations

from collections.abc import Iterator


class Element:
    __slots__ = ("attributes", "children", "is_closed", "is_self_closing", "kind", "line", "mode", "name", "parent")

    def __init__(self, name: str, attributes: dict[str, str] | None = None, line: int = 0) -> None:
        self.name = name
        self.kind = name  # Outside HTML it has a prefix, as in "svg title".
        self.attributes = attributes or {}
        self.line = line  # 0 if no tag in the page stands for it.
        self.children: list[Element | str] = []
        self.parent: Element | None = None
        self.mode = ""  # The innermost table part, select or template that was open around its content.
        self.is_self_closing = False
        self.is_closed = False  # By its own end tag.

    @property
    def is_html(self) -> bool:
        return self.kind == self.name

    def copy(self) -> Element:
        return Element(self.name, self.attributes)

    def add(self, node: Element | str, before: Element | None = None) -> None:
        if isinstance(node, Element):
            node.detach()
            node.parent = self
        self.children.insert(self.place_of(before) if before else len(self.children), node)

    def detach(self) -> None:
        if self.parent:
            del self.parent.children[self.parent.place_of(self)]
            self.parent = None

    def place_of(self, child: Element) -> int:
        # From the end, where an open element nearly always is.
        return next(index for index in reversed(range(len(self.children))) if self.children[index] is child)

    def walk(self) -> Iterator[Element | str]:
        """Itself and all that it holds, in order. As in a browser, a template holds nothing."""
        pending: list[Element | str] = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node, Element) and node.kind != "template":
                pending.extend(reversed(node.children))

    def raw_text(self) -> str:
        return "".join(node for node in self.walk() if isinstance(node, str))


class Document:
    def __init__(self, html: Element, is_quirks: bool, is_plain: bool) -> None:
        self.html = html
        self.is_quirks = is_quirks
        self.is_plain = is_plain
        self.elements = [node for node in html.walk() if isinstance(node, Element)]
