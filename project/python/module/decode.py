"""From bytes to characters, as browsers read them. Python's codecs of the same names differ in places."""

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


def decode(data: bytes, encoding: str, findings: list[Finding]) -> str:
    if encoding == "replacement":
        message = "The page declares an encoding that browsers refuse to read. Set input.encoding to its real one."
        raise RefusalError("decode-failed", "decode-failed", message, "input.encoding")
    is_legacy = CONTRACT.encoding == "auto" and not encoding.startswith("utf-")
    is_suspect = is_legacy and not data.isascii() and data.decode("utf-8", "ignore").encode() == data
    try:
        source = decode_as(data, encoding, "strict")
    except UnicodeDecodeError as error:
        problem = f"The page is not valid {encoding} at byte {error.start}."
        if not CONTRACT.replaces_bad_bytes:
            remedy = "utf-8, which its bytes are valid in" if is_suspect else "its real encoding, such as windows-1252"
            message = f"{problem} Set input.encoding to {remedy}, or input.onDecodeError to replace."
            raise RefusalError("decode-failed", "decode-failed", message, "input.encoding") from None
        message = f"{problem} Such bytes were replaced with U+FFFD."
        findings.append(finding("decode-replaced", message, "input.onDecodeError", "warning"))
        source = decode_as(data, encoding, "replace")
    if is_suspect:
        message = f"The page declares {encoding}, but its bytes are valid UTF-8, so its text is probably garbled."
        advice = 'Set "input.encoding: utf-8".'
        findings.append(finding("encoding-suspect", f"{message} {advice}", "input.encoding", "warning"))
    return source


def decode_as(data: bytes, encoding: str, errors: str) -> str:
    codec = ENCODINGS[encoding][0]
    if encoding in MULTI_BYTE:
        return data.decode(codec, errors)
    table = {byte: bytes([byte]).decode(codec, "ignore") for byte in range(0x100)}
    table.update({byte: chr(byte) for byte in range(0x80, 0xA0) if not table[byte]})
    table.update(SINGLE_BYTE_CORRECTIONS.get(encoding, {}))
    return codecs.charmap_decode(data, errors, {byte: ord(text) for byte, text in table.items() if text})[0]
