"""The HTML standard's stack of open elements, which html.parser does not keep."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from .model import RefusalError, names
from .tables import HEADINGS, MAX_DEPTH, MAX_NODES, MIN_NODE_LIMIT
from .tree import Element

SVG_HOLDS_HTML = frozenset({"svg foreignobject", "svg desc", "svg title"})
MATH_HOLDS_HTML = frozenset({"math mi", "math mo", "math mn", "math ms", "math mtext"})
MARKERS = names("applet caption marquee object td template th")
SCOPE = MARKERS | SVG_HOLDS_HTML | MATH_HOLDS_HTML | {"html", "table", "math annotation-xml"}
TABLE_SCOPE = names("html table template")
TABLE_SECTIONS = names("tbody tfoot thead")
TABLE_FRAME = TABLE_SECTIONS | {"table", "tr"}
TABLE_PARTS = TABLE_SECTIONS | names("caption col colgroup td th tr")
MODES = TABLE_PARTS | {"table", "select", "template"}
CONTAINERS = names("""address article aside blockquote center details dialog dir div dl fieldset figcaption figure
    footer header hgroup listing main menu nav ol pre search section summary ul""")
SPECIAL = (
    (CONTAINERS - {"dialog", "search"}) | SCOPE | MODES | HEADINGS | names("body button dd dt form head li noscript p")
)
IMPLIED_END_TAGS = names("dd dt li optgroup option p rb rp rt rtc")
MAX_SEARCH_STEPS = 50_000_000  # This many steps take a few seconds.


class OpenElements:
    def __init__(self, source_length: int) -> None:
        self.html = Element("html")
        self.stack = [self.html]
        self.members = {self.html}
        self.counts: Counter[str] = Counter()
        self.formatting: list[Element | None] = []  # None is a marker: entries before it are not reopened.
        self.end_tag = ""  # The name of the end tag that is being handled.
        self.max_nodes = min(MAX_NODES, max(MIN_NODE_LIMIT, source_length))
        self.nodes = 0
        self.search_steps = 0

    @property
    def top(self) -> Element:
        return self.stack[-1]

    def place(self, node: Element | str, parent: Element) -> None:
        """Adds a node to a parent. A node that is not allowed in a table is inserted before the table."""
        self.nodes += 1
        if self.nodes > self.max_nodes:
            raise past_limit("too-many-nodes", f"makes more than {self.max_nodes} nodes")
        is_misplaced = parent.kind in TABLE_FRAME and not fits_in_table(node)
        table = self.find({"table"}, TABLE_SCOPE) if is_misplaced else None
        if table and table.parent:
            table.parent.add(node, before=table)
        else:
            parent.add(node)

    def push(self, element: Element, parent: Element | None = None) -> Element:
        self.place(element, parent or self.top)
        self.enter(element, len(self.stack))
        if len(self.stack) > MAX_DEPTH:
            raise past_limit("nesting-too-deep", f"nests elements more than {MAX_DEPTH} deep")
        if element.kind in MARKERS:
            self.formatting.append(None)
        return element

    def enter(self, element: Element, index: int) -> None:
        element.mode = element.kind if element.kind in MODES else self.stack[index - 1].mode
        self.stack.insert(index, element)
        self.members.add(element)
        self.counts[element.kind] += 1

    def remove(self, element: Element) -> None:
        del self.stack[-1 if element is self.top else self.index_of(element)]
        self.members.remove(element)
        self.counts[element.kind] -= 1
        element.is_closed = element.name == self.end_tag

    def pop(self) -> None:
        if self.top.kind in MARKERS:
            while self.formatting and self.formatting.pop():
                pass
        self.remove(self.top)

    def pop_through(self, element: Element) -> None:
        while element in self.members:
            self.pop()

    def pop_while(self, kinds: Collection[str]) -> None:
        while self.top.kind in kinds:
            self.pop()

    def close(self, kinds: Collection[str], scope: Collection[str]) -> bool:
        element = self.find(kinds, scope)
        if element:
            self.pop_through(element)
        return element is not None

    def find(self, kinds: Collection[str], scope: Collection[str]) -> Element | None:
        """Returns the innermost open element of these kinds, or None if a `scope` element is open inside it."""
        if not any(self.counts.get(kind) for kind in kinds):
            return None
        for steps, element in enumerate(reversed(self.stack)):
            if element.kind in kinds or element.kind in scope:
                self.count_search(steps)
                return element if element.kind in kinds else None
        return None

    def index_of(self, element: Element) -> int:
        self.count_search(len(self.stack) // 4)
        return self.stack.index(element)

    def count_search(self, steps: int) -> None:
        self.search_steps += steps
        if self.search_steps > MAX_SEARCH_STEPS:
            raise past_limit("too-complex", "has too many tags inside thousands of open elements")


def fits_in_table(node: Element | str) -> bool:
    if isinstance(node, str):
        return not node.strip("\t\n\f\r ")
    if node.kind == "input":
        return node.attributes.get("type", "").lower() == "hidden"
    return node.kind in TABLE_PARTS or node.kind in ("form", "script", "style", "template")


def past_limit(code: str, problem: str) -> RefusalError:
    return RefusalError("parse-failed", code, f"The page {problem}. Look for tags that are never closed.")
