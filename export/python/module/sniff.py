"""Detects the encoding from the byte order mark, the HTTP charset, <meta> or an XML declaration, or uses UTF-8."""

from __future__ import annotations

import re

from .labels import ENCODINGS
from .tables import CONTRACT, MARKUP, SNIFFED_BYTES

ATTRIBUTE = r"""([^\t\n\f />][^\t\n\f />=]*)(?:[\t\n\f ]*=[\t\n\f ]*(?:"([^"]*)"?|'([^']*)'?|([^\t\n\f >]*)))?"""
TAG = rf"</?(?P<name>[a-zA-Z][^\t\n\f />]*)(?P<attributes>(?:[\t\n\f /]|{ATTRIBUTE})*)>?"


def encoding_named(label: str) -> str:
    """Returns the standard name for an encoding's label, or "" if the label is unknown."""
    label = label.strip("\t\n\f\r ").lower()
    return next((name for name, (_, labels) in ENCODINGS.items() if label == name or label in labels.split()), "")


def encoding_of(data: bytes, charset: str) -> str:
    if CONTRACT.encoding != "auto":
        return CONTRACT.encoding
    for name in ("utf-8", "utf-16le", "utf-16be"):
        if data.startswith("\ufeff".encode(name)):
            return name
    return encoding_named(charset) or declared_encoding(data[:SNIFFED_BYTES]) or "utf-8"


def declared_encoding(start: bytes) -> str:
    for name in ("utf-16le", "utf-16be"):
        if start.startswith("<?x".encode(name)):
            return name
    markup = start.lower().decode("latin-1").replace("\r", "\n")
    xml = re.match(r"""<\?xml[^>]*?encoding\s*=\s*["']([^"'>]*)["']""", markup)
    declared = meta_encoding(markup) or encoding_named(xml[1] if xml else "")
    # If the declaration was readable as ASCII, the page cannot be UTF-16.
    return "utf-8" if declared.startswith("utf-16") else declared


def meta_encoding(markup: str) -> str:
    for tag in re.findall(MARKUP, markup, re.ASCII):
        if not re.match(r"<meta[\t\n\f /]", tag):
            continue
        attributes = {name: "".join(value) for name, *value in reversed(re.findall(ATTRIBUTE, tag[len("<meta") :]))}
        name = encoding_named(attributes.get("charset", "").partition("/")[0])
        if not name and attributes.get("http-equiv") == "content-type":
            pragma = re.search(r"""charset\s*=\s*["']?([^\s;"']*)""", attributes.get("content", ""))
            name = encoding_named(pragma[1] if pragma else "")
        if name:
            return "windows-1252" if name == "x-user-defined" else name
    return ""
