"""Builds a tree from tags and text, and handles the head, the body, frames, SVG and MathML."""

from __future__ import annotations

from .body import HEAD_CONTENT, BodyBuilder
from .model import names
from .stack import MATH_HOLDS_HTML, SVG_HOLDS_HTML, TABLE_FRAME
from .tables import HEADINGS, VOID_ELEMENTS
from .tree import Element

HTML_SPACE = "\t\n\f\r "
LEAVES_FOREIGN = HEADINGS | names("""b big blockquote body br center code dd div dl dt em embed head hr i img li listing
    menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var""")
RULES_OUT_FRAMES = names("""applet area body br button dd dt embed hr iframe img input keygen li listing marquee
    object pre select table textarea wbr xmp""")


class TreeBuilder(BodyBuilder):
    def __init__(self, source_length: int) -> None:
        super().__init__(source_length)
        self.head = self.push(Element("head"))
        self.body = Element("body")
        self.phase = "before head"  # Then "head", "after head", and "body" or "frames".
        self.allows_frames = True

    @property
    def is_before_body(self) -> bool:
        return self.phase.endswith("head") and not self.counts["template"]

    @property
    def is_in_foreign(self) -> bool:
        top = self.top
        if top.kind == "math annotation-xml":
            return top.attributes.get("encoding", "").lower() not in ("text/html", "application/xhtml+xml")
        return not (top.is_html or top.kind in SVG_HOLDS_HTML or top.kind in MATH_HOLDS_HTML)

    def start(self, element: Element) -> None:
        self.end_tag = ""
        if self.is_in_foreign and self.start_in_foreign(element):
            return
        name = element.name
        if self.is_before_body and name != "html" and self.start_before_body(element):
            return
        self.allows_frames &= name not in RULES_OUT_FRAMES
        if name in ("html", "body"):
            owner = self.html if name == "html" else self.body
            if not self.counts["template"] and (name == "html" or self.top.mode != "select"):
                owner.attributes = {**element.attributes, **owner.attributes}
        elif name == "frameset" or self.phase == "frames":
            self.start_in_frames(element)
        else:
            self.start_in_body(element)

    def start_before_body(self, element: Element) -> bool:
        """Handles a tag that belongs to the head and returns True. Any other tag starts the body."""
        name = element.name
        if self.phase == "before head":
            self.phase = "head"
            if name == "head":
                self.head.attributes = element.attributes
        if name in HEAD_CONTENT or (name == "noscript" and self.phase == "head"):
            self.push(element, self.head if self.phase == "after head" else None)
            if name in VOID_ELEMENTS:
                self.pop()
        elif name != "head":
            self.begin_body()
        return self.phase != "body"

    def begin_body(self) -> None:
        self.pop_through(self.head)
        self.push(self.body)
        self.phase = "body"

    def start_in_frames(self, element: Element) -> None:
        if self.phase == "body" and self.allows_frames:
            self.pop_through(self.body)
            self.body.detach()
            self.phase = "frames"
        if self.phase == "frames" and element.name in ("frame", "frameset", "noframes"):
            self.push(element)
            self.pop_while({"frame"})

    def start_in_foreign(self, element: Element) -> bool:
        """Handles an SVG or MathML tag and returns True. An HTML tag closes the open SVG and MathML elements."""
        name = element.name
        if name in LEAVES_FOREIGN or (name == "font" and element.attributes.keys() & {"color", "face", "size"}):
            self.leave_foreign()
            return False
        element.kind = f"{'svg' if name == 'svg' else self.top.kind.split()[0]} {name}"
        self.push(element)
        if element.is_self_closing:
            self.pop()
        return True

    def leave_foreign(self) -> None:
        while self.is_in_foreign:
            self.pop()

    def end(self, name: str) -> None:
        self.end_tag = name
        if name in ("br", "p"):
            self.leave_foreign()
        for element in reversed(self.stack):
            if element.is_html:
                break
            self.count_search(1)
            if element.name == name:
                self.pop_through(element)
                return
        if self.is_before_body and name in ("body", "br", "html"):
            self.begin_body()
        if self.is_before_body and name == "head":
            self.pop_through(self.head)
            self.phase = "after head"
        elif self.is_before_body or self.phase == "frames":
            self.close({name} & {"frameset", "noscript"}, ())
        else:
            self.end_in_body(name)

    def add_text(self, text: str) -> None:
        self.end_tag = ""
        if self.is_before_body or self.top.kind == "colgroup":
            # The head and a colgroup may contain whitespace, but any other text ends them.
            rest = text.lstrip(HTML_SPACE)
            if rest != text and self.phase != "before head":
                self.place(text[: len(text) - len(rest)], self.top)
            if not rest:
                return
            if self.is_before_body:
                self.begin_body()
            self.pop_while({"colgroup"})
            text = rest
        text = text.replace("\0", "\ufffd" if self.is_in_foreign else "")
        if self.phase == "frames":
            text = "".join(character for character in text if character in HTML_SPACE)
        if not text:
            return
        is_space = not text.strip(HTML_SPACE)
        self.allows_frames &= is_space
        is_table_space = is_space and self.top.kind in TABLE_FRAME
        if not (is_table_space or self.is_in_foreign or self.top.mode == "select"):
            self.reopen_formatting()
        self.place(text, self.top)
