"""The document tree. No traversal is recursive, so deep nesting cannot overflow the stack."""

from __future__ import annotations

from collections.abc import Iterator


class Element:
    __slots__ = ("attributes", "children", "is_closed", "is_self_closing", "kind", "line", "mode", "name", "parent")

    def __init__(self, name: str, attributes: dict[str, str] | None = None, line: int = 0) -> None:
        self.name = name
        self.kind = name  # The name, with a prefix for SVG and MathML, as in "svg title".
        self.attributes = attributes or {}
        self.line = line  # 0 for an implied element, which has no tag in the source.
        self.children: list[Element | str] = []
        self.parent: Element | None = None
        self.mode = ""  # The innermost table part, select or template that was open around its content.
        self.is_self_closing = False
        self.is_closed = False  # True if the element was closed by its own end tag.

    @property
    def is_html(self) -> bool:
        return self.kind == self.name

    def copy(self) -> Element:
        return Element(self.name, self.attributes)

    def add(self, node: Element | str, before: Element | None = None) -> None:
        if isinstance(node, Element):
            node.detach()
            node.parent = self
        self.children.insert(self.index_of_child(before) if before else len(self.children), node)

    def detach(self) -> None:
        if self.parent:
            del self.parent.children[self.parent.index_of_child(self)]
            self.parent = None

    def index_of_child(self, child: Element) -> int:
        # Search from the end, because an open element is nearly always the last child.
        return next(index for index in reversed(range(len(self.children))) if self.children[index] is child)

    def walk(self) -> Iterator[Element | str]:
        """Yields this element and its descendants in order. As in a browser, a template has no children."""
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
