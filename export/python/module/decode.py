"""Decodes bytes as browsers do. Python's codecs of the same names differ for some characters."""

from __future__ import annotations

import codecs

from .labels import ENCODINGS
from .model import Finding, RefusalError, finding
from .tables import CONTRACT

MULTI_BYTE = ("utf-8", "utf-16le", "utf-16be", "gbk", "gb18030", "big5", "euc-jp", "iso-2022-jp", "shift_jis", "euc-kr")
SINGLE_BYTE_CORRECTIONS = {
    "koi8-u": {0xAE: "\u045e", 0xBE: "\u040e"},
    "windows-1255": {0xCA: "\u05ba"},
    "x-user-defined": {byte: chr(0xF700 + byte) for byte in range(0x80, 0x100)},
}
# These map the characters that Python's codec returns to those that a browser returns for the same bytes.
GB_CORRECTIONS = str.maketrans(
    "\ue5e5\ue78d\ue78e\ue78f\ue790\ue791\ue792\ue793\ue794\ue795\ue796\ue7c7\u1e3f"
    "\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864",
    "\u3000\ufe10\ufe12\ufe11\ufe13\ufe14\ufe15\ufe16\ufe17\ufe18\ufe19\u1e3f\ue7c7"
    "\u9fb4\u9fb5\u9fb6\u9fb7\u9fb8\u9fb9\u9fba\u9fbb",
)
JIS_CORRECTIONS = str.maketrans("\u301c\u2016\u2212\xa2\xa3\xac", "\uff5e\u2225\uff0d\uffe0\uffe1\uffe2")
MULTI_BYTE_CORRECTIONS = {
    "gb18030": GB_CORRECTIONS,
    "euc-jp": JIS_CORRECTIONS,
    "iso2022_jp_ext": JIS_CORRECTIONS,
    "big5hkscs": str.maketrans(
        "\u2022\uff64\u203e\u223c\u2641\u2609\xa5\xa2\xa3", "\u2027\ufe51\xaf\uff5e\u2295\u2299\uffe5\uffe0\uffe1"
    ),
    "cp932": str.maketrans("\uf8f0\uf8f1\uf8f2\uf8f3", "\ufffd" * 4),
}


def decode(data: bytes, encoding: str, findings: list[Finding]) -> str:
    if encoding == "replacement":
        message = "The page declares an encoding that browsers refuse to read. Set input.encoding to its real one."
        raise RefusalError("decode-failed", "decode-failed", message, "input.encoding")
    is_legacy = CONTRACT.encoding == "auto" and not encoding.startswith("utf-")
    if is_legacy and not data.isascii() and data.decode("utf-8", "ignore").encode() == data:
        message = (
            f"The page declares {encoding}, but its bytes are valid UTF-8, and this module cannot tell which it is."
        )
        advice = f'Set "input.encoding: utf-8" or "input.encoding: {encoding}".'
        raise RefusalError("decode-failed", "unsupported-page", f"{message} {advice}", "input.encoding")
    try:
        source = decode_as(data, encoding, "strict")
    except UnicodeDecodeError as error:
        problem = f"The page is not valid {encoding} at byte {error.start}."
        if not CONTRACT.replaces_bad_bytes:
            remedy = "its real encoding, such as windows-1252"
            message = f"{problem} Set input.encoding to {remedy}, or input.onDecodeError to replace."
            raise RefusalError("decode-failed", "decode-failed", message, "input.encoding") from None
        message = f"{problem} Such bytes were replaced with U+FFFD."
        findings.append(finding("decode-replaced", message, "input.onDecodeError", "warning"))
        source = decode_as(data, encoding, "replace")
    return source


def decode_as(data: bytes, encoding: str, errors: str) -> str:
    codec = ENCODINGS[encoding][0]
    if encoding in MULTI_BYTE:
        text = data.decode(codec, errors)
        text = text.translate(MULTI_BYTE_CORRECTIONS[codec]) if codec in MULTI_BYTE_CORRECTIONS else text
        if codec == "cp932" and errors == "strict" and "\ufffd" in text:
            # Python's cp932 accepts four bytes that are invalid in Shift_JIS.
            offset = len(text.partition("\ufffd")[0].encode(codec))
            raise UnicodeDecodeError(codec, data, offset, offset + 1, "not in Shift_JIS")
        return text
    table = {byte: bytes([byte]).decode(codec, "ignore") for byte in range(0x100)}
    table.update({byte: chr(byte) for byte in range(0x80, 0xA0) if not table[byte]})
    table.update(SINGLE_BYTE_CORRECTIONS.get(encoding, {}))
    return codecs.charmap_decode(data, errors, {byte: ord(text) for byte, text in table.items() if text})[0]
