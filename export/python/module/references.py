"""Resolves character references. html.unescape drops some, and garbles URLs such as "?a=1&copy=2"."""

from __future__ import annotations

import re
from html import unescape
from html.entities import html5

REFERENCE = re.compile(r"&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([a-zA-Z0-9]+;?)(=?))")


def resolve_references(text: str, is_attribute: bool = False) -> str:
    def resolve(match: re.Match[str]) -> str:
        decimal, hexadecimal, name, equals = match.groups()
        if name:
            is_whole = name in html5 and (name.endswith(";") or not equals)
            return match[0] if is_attribute and not is_whole else unescape(match[0])
        # Eight digits already exceed Unicode's range, and int() rejects thousands of digits.
        code = int((decimal or hexadecimal).lstrip("0")[:8] or "0", 10 if decimal else 16)
        return unescape(f"&#{code};") or chr(code)

    return REFERENCE.sub(resolve, text)
