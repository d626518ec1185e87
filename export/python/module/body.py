"""Tree construction in the body: the tags that a browser implies or ignores."""

from __future__ import annotations

from .formatting import FORMATTING, FormattingElements
from .model import names
from .stack import CONTAINERS, IMPLIED_END_TAGS, SCOPE, SPECIAL, TABLE_FRAME, TABLE_PARTS, TABLE_SCOPE, TABLE_SECTIONS
from .tables import HEADINGS, VOID_ELEMENTS
from .tree import Element

HEAD_CONTENT = names("base basefont bgsound link meta noframes script style template title")
ENDS_PARAGRAPH = CONTAINERS | HEADINGS | names("dd dt form hr li p plaintext table xmp")
REOPENS_NOTHING = (
    (ENDS_PARAGRAPH - {"xmp"}) | HEAD_CONTENT | names("iframe noembed param rb rp rt rtc source textarea track")
)
BUTTON_SCOPE = SCOPE | {"button"}
ITEM_SCOPE = SPECIAL - {"address", "div", "p"}
TABLE_PARENTS = {"td": TABLE_FRAME, "th": TABLE_FRAME, "tr": TABLE_FRAME - {"tr"}, "col": names("table colgroup")}


class BodyBuilder(FormattingElements):
    is_quirks = True
    form: Element | None = None

    def start_in_body(self, element: Element) -> None:
        name = element.name
        if self.top.mode == "select" and not self.start_in_select(name):
            return
        if self.top.kind == "colgroup" and name not in ("col", "template"):
            self.pop()
        if name in TABLE_PARTS:
            self.start_table_part(element)
        elif name == "form":
            self.start_form(element)
        elif name not in ("frame", "head"):
            self.close_implied(name)
            if name not in REOPENS_NOTHING:
                self.reopen_formatting()
            if name in ("svg", "math"):
                element.kind = f"{name} {name}"
            if name in FORMATTING:
                self.push_formatting(element)
            else:
                self.push(element)
        if self.top is element and (name in VOID_ELEMENTS if element.is_html else element.is_self_closing):
            self.pop()

    def close_implied(self, name: str) -> None:
        if name in ("li", "dd", "dt"):
            self.close({"li"} if name == "li" else {"dd", "dt"}, ITEM_SCOPE)
        elif name == "table" and self.top.mode in TABLE_FRAME:
            self.close({"table"}, TABLE_SCOPE)
        elif name == "button":
            self.close({"button"}, SCOPE)
        elif name in ("option", "optgroup"):
            self.pop_while({"option"})
        elif name in ("rb", "rp", "rt", "rtc") and self.find({"ruby"}, SCOPE):
            self.pop_while(IMPLIED_END_TAGS - {"rtc"} if name in ("rp", "rt") else IMPLIED_END_TAGS)
        elif name in ("a", "nobr"):
            for earlier in self.active(name)[:1]:
                self.close_formatting(name)
                if earlier in self.formatting:
                    self.formatting.remove(earlier)
                    self.remove(earlier)
        if name in ENDS_PARAGRAPH and not (name == "table" and self.is_quirks):
            self.close({"p"}, BUTTON_SCOPE)
        if name in HEADINGS and self.top.kind in HEADINGS:
            self.pop()

    def start_form(self, element: Element) -> None:
        is_in_template = self.counts["template"] > 0
        if self.form and not is_in_template:
            return
        if self.top.mode in TABLE_FRAME:
            self.place(element, self.top)
        else:
            self.close_implied("form")
            self.push(element)
        if not is_in_template:
            self.form = element

    def start_table_part(self, element: Element) -> None:
        if not self.top.mode:
            return
        name = element.name
        while self.top.kind != "template" and self.top.kind not in TABLE_PARENTS.get(name, {"table"}):
            self.pop()
        if self.top.kind == "table" and name in TABLE_PARENTS:
            self.push(Element("colgroup" if name == "col" else "tbody"))
        if self.top.kind in TABLE_SECTIONS and name in ("td", "th"):
            self.push(Element("tr"))
        self.push(element)

    def start_in_select(self, name: str) -> bool:
        """Returns whether a start tag inside a select is processed. Most are ignored."""
        if name in ("option", "optgroup", "hr"):
            self.pop_while({"option"} if name == "option" else {"option", "optgroup"})
            return True
        is_table_tag = (name == "table" or name in TABLE_PARTS) and self.find({"table"}, TABLE_SCOPE)
        if is_table_tag or name in ("input", "keygen", "select", "textarea"):
            self.close({"select"}, ())
            return name != "select"
        return name in ("script", "template")

    def end_in_body(self, name: str) -> None:
        if name == "template":
            self.close({name}, ())
        elif name == "table" or name in TABLE_PARTS:
            self.close({name}, TABLE_SCOPE)
        elif self.top.mode == "select":
            if name in ("option", "optgroup", "select"):
                self.close({name}, {"select"})
        elif name in FORMATTING:
            self.close_formatting(name)
        elif name == "br":
            self.start_in_body(Element("br"))
        elif name == "p":
            if not self.close({"p"}, BUTTON_SCOPE):
                self.place(Element("p"), self.top)
        elif name == "li":
            self.close({"li"}, SCOPE | {"ol", "ul"})
        elif name in HEADINGS:
            self.close(HEADINGS, SCOPE)
        elif name == "form" and not self.counts["template"]:
            form, self.form = self.form, None
            if form and form in self.members and self.find({"form"}, SCOPE):
                self.pop_while(IMPLIED_END_TAGS)
                self.remove(form)
        elif name not in ("body", "head", "html"):
            is_container = name in CONTAINERS or name in ("applet", "button", "dd", "dt", "form", "marquee", "object")
            self.close({name}, SCOPE if is_container else SPECIAL)
