"""Rejects input that is not a page: too large, binary, or of the wrong content type."""

from __future__ import annotations

import re

from .model import RefusalError, quote
from .tables import CONTRACT, CONTROL_SAMPLE, FORMAT_OF_TYPE, HEADER_VALUE, MAX_CONTROL_SHARE, SIGNATURES


def check_size(size: int) -> None:
    if size > CONTRACT.max_bytes:
        message = f"The page is larger than the limit of {CONTRACT.max_bytes} bytes."
        advice = "Raise input.maxBytes if that is expected."
        raise RefusalError("invalid-input", "too-large", f"{message} {advice}", "input.maxBytes")


def check_signature(data: bytes) -> None:
    for signature, what in SIGNATURES.items():
        if re.match(signature, data[:12].hex()):
            raise RefusalError("invalid-input", "binary-input", f"Expected a page, but found {what}.")


def check_content_type(content_type: str | None) -> str:
    """Validates the content type, if there is one, and returns its charset."""
    if not content_type:
        return ""
    essence, charset = extract_mime_type(content_type)
    suffix = "+" + essence.partition("+")[2]
    if {essence, suffix, "*/*"} & set(CONTRACT.content_types):
        return charset or ""
    message = f"Expected {' or '.join(CONTRACT.content_types)}, but the content type is {quote(content_type)}."
    other = None if essence == "application/xhtml+xml" else FORMAT_OF_TYPE.get(essence, FORMAT_OF_TYPE.get(suffix))
    remedy = f'Set "input: {{ format: {other} }}" to read it as that, or' if other else "Set"
    advice = f"{remedy} input.contentType to accept it."
    raise RefusalError("invalid-input", "wrong-content-type", f"{message} {advice}", "input.contentType")


def extract_mime_type(content_type: str) -> tuple[str, str | None]:
    """Returns the MIME type and charset, as the Fetch standard does.

    The last valid value wins. If it has no charset, it inherits that of the first value with the same type.
    """
    essence = ""
    charset = first_charset = None
    for value in re.findall(HEADER_VALUE, content_type):
        written = value.partition(";")[0].strip().lower()
        if written == "*/*" or not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+/[\w!#$%&'*+.^`|~-]+", written, re.ASCII):
            continue
        parameters = re.findall(r';\s*([^;=]*)=(?:"((?:[^"\\]|\\.)*)"?[^;]*|([^;]+))', value.strip())
        own = next((quoted or bare for name, quoted, bare in parameters if name.lower() == "charset"), None)
        if written != essence:
            essence, first_charset = written, own
        charset = first_charset if own is None else own
    return essence, charset


def check_is_text(source: str) -> None:
    sample = source[:CONTROL_SAMPLE]
    if len(re.findall(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]", sample)) > len(sample) * MAX_CONTROL_SHARE:
        message = (
            "Expected a page, but found mostly control characters: binary data, or UTF-16 without a byte order mark. "
            "For UTF-16, set input.encoding to utf-16le or utf-16be."
        )
        raise RefusalError("invalid-input", "binary-input", message, "input.encoding")
