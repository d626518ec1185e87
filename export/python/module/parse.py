"""Makes html.parser follow the HTML standard for comments, raw text, character references and truncated pages."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from .builder import HTML_SPACE, TreeBuilder
from .model import names
from .references import resolve_references
from .sniff import TAG
from .tables import CONTRACT
from .tree import Document, Element

RAW_TEXT = names("iframe noembed noframes plaintext script style textarea title xmp")
WHOLE_TAG = re.compile(TAG)
COMMENT = re.compile(r"<!--(?:-?>|.*?(?:--!?>|\Z))", re.DOTALL)
SCRIPT_MARKS = re.compile(r"<!(?=--)|-->|</?script(?=[\t\n\f />])", re.IGNORECASE | re.ASCII)
MODERN_DOCTYPE = re.compile(
    r"""<!doctype\s*html\s*(?:>|system\s*["']|public\s*["'](?!
        [-+]//(?:ietf|microsoft|netscape|o'reilly|softquad|sq|spyglass|sun\ micro|w3o|webtechs)
        | -//w3c//dtd\ (?:w3\ html|html\ (?:3|experimental|4\.0\ (?:frameset|transitional)))
        | -//w3c//dtd\ html\ 4\.01\ (?:frameset|transitional)//[^"']*["']\s*>
    ))""",
    re.IGNORECASE | re.VERBOSE,
)


def parse(source: str) -> Document:
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    builder = TreeBuilder(len(source))
    is_plain = "<" not in source
    if is_plain:
        builder.begin_body()
        builder.add_text(resolve_references(source))
    else:
        parser = PageParser(builder)
        # Escaping every "&" makes html.parser return text and attributes exactly as they were written.
        parser.feed(source.replace("&", "&amp;"))
        parser.close()
        parser.flush_text()
        if builder.phase.endswith("head"):
            builder.close({"template"}, ())
            builder.begin_body()
    return Document(builder.html, builder.is_quirks, is_plain)


class PageParser(HTMLParser):
    """Parses a whole page in one feed() call. Each parse_ method returns the offset at which to continue."""

    def __init__(self, builder: TreeBuilder) -> None:
        super().__init__(convert_charrefs=True)
        self.builder = builder
        self.pending_text: list[str] = []
        self.opened: Element | None = None  # The element that the last token opened, if any.
        self.has_doctype = False

    def handle_data(self, data: str) -> None:
        self.pending_text.append(resolve_references(data))

    def flush_text(self) -> None:
        text = "".join(self.pending_text)
        if self.opened is self.builder.top and self.opened.kind in ("listing", "pre"):
            text = text.removeprefix("\n")
        self.pending_text.clear()
        self.opened = None
        if text:
            self.builder.add_text(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: resolve_references(value or "", is_attribute=True) for name, value in reversed(attrs)}
        self.opened = Element("img" if tag == "image" and not self.builder.is_in_foreign else tag, attributes)
        self.opened.line = self.getpos()[0]

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if self.opened:
            self.opened.is_self_closing = True

    def set_cdata_mode(self, *_: object, **__: object) -> None:
        """Does nothing, because read_raw_text handles raw text."""

    def parse_starttag(self, i: int) -> int:
        self.flush_text()
        end = super().parse_starttag(i)
        if end < 0:
            return len(self.rawdata)
        element = self.opened
        if element:
            self.builder.start(element)
            is_raw = element.kind in RAW_TEXT or (element.kind == "noscript" and CONTRACT.scripting)
            if is_raw and self.builder.top is element:
                return self.read_raw_text(element, end)
        return end

    def read_raw_text(self, element: Element, start: int) -> int:
        end = raw_text_end(self.rawdata, element.name, start)
        text = self.rawdata[start:end].replace("&amp;", "&").replace("\0", "\ufffd")
        if element.name in ("textarea", "title"):
            text = resolve_references(text).removeprefix("\n" if element.name == "textarea" else "")
        if text:
            element.add(text)
        self.builder.pop()
        end_tag = WHOLE_TAG.match(self.rawdata, end)
        element.is_closed = end_tag is not None
        return end_tag.end() if end_tag else end

    def parse_endtag(self, i: int) -> int:
        if i + 2 == len(self.rawdata):
            self.handle_data("</")
        tag = WHOLE_TAG.match(self.rawdata, i)
        if not tag:
            return self.skip_past(">", i)
        self.flush_text()
        if tag.end() > tag.end("attributes"):
            self.builder.end(tag["name"].lower())
        return tag.end()

    def parse_comment(self, i: int, report: int = 1) -> int:
        self.flush_text()
        comment = COMMENT.match(self.rawdata, i)
        return comment.end() if comment else len(self.rawdata)

    def parse_pi(self, i: int) -> int:
        return self.skip_past(">", i)

    def parse_html_declaration(self, i: int) -> int:
        if self.rawdata.startswith("<![CDATA[", i) and self.builder.is_in_foreign:
            end = self.skip_past("]]>", i)
            self.pending_text.append(self.rawdata[i + 9 : end].removesuffix("]]>").replace("&amp;", "&"))
            return end
        end = self.skip_past(">", i)
        if self.rawdata[i : i + 9].lower() == "<!doctype" and not self.has_doctype:
            self.has_doctype = True
            is_modern = self.builder.phase == "before head" and MODERN_DOCTYPE.match(self.rawdata, i, end)
            self.builder.is_quirks = not is_modern
        return end

    def skip_past(self, ending: str, start: int) -> int:
        self.flush_text()
        index = self.rawdata.find(ending, start)
        return len(self.rawdata) if index < 0 else index + len(ending)


def raw_text_end(source: str, name: str, start: int) -> int:
    if name == "script":
        # Inside "<!--", a script may contain "<script>…</script>" without being ended by it.
        depth = 0
        for mark in SCRIPT_MARKS.finditer(source, start):
            text = mark[0].lower()
            if text == "</script" and depth < 2:
                return mark.start()
            depth = {"<!": depth or 1, "-->": 0, "<script": 2 if depth else 0, "</script": 1}[text]
    elif name != "plaintext":
        end_tag = re.compile(f"</{name}[{HTML_SPACE}/>]", re.IGNORECASE | re.ASCII).search(source, start)
        if end_tag:
            return end_tag.start()
    return len(source)
