"""Redacts the secrets in a URL, by the same rules as html-contract itself."""

from __future__ import annotations

import re

from .tables import (
    CAMEL_HUMP,
    CURSOR_NAME,
    DELIMITER,
    DOUBTFUL_NAME,
    ESCAPE,
    JWT,
    NAME_ENDING,
    NESTED_USER_INFO,
    PARAMETER,
    RANDOM_VALUE,
    REDACTED,
    SECRET_NAME,
)


def without_secrets(address: str) -> str:
    address = re.sub(NESTED_USER_INFO, rf"\g<1>{REDACTED}\g<2>", address, flags=re.ASCII)
    address = re.sub(JWT, rf"\g<1>{REDACTED}", address, flags=re.ASCII)
    path_end = len(re.split("[?#]", address)[0])
    shown, copied = "", 0
    for match in re.finditer(PARAMETER, address, re.ASCII):
        opener, name, equals = match.groups()
        start = match.end() + len(equals)
        is_in_path = match.start() < path_end
        if match.start() < copied or (is_in_path and opener == "/") or not is_secret(name, address[start:][:200]):
            continue
        enders = "&#;?/" if is_in_path else "&#;?" if unescaped(opener) == ";" else "&#"
        delimiters = re.compile(DELIMITER, re.ASCII).finditer(address, start)
        ends = (found.start() for found in delimiters if len(found[0]) <= len(equals) and unescaped(found[0]) in enders)
        end = next(ends, len(address))
        if end > start:
            shown, copied = shown + address[copied:start] + REDACTED, end
    return shown + address[copied:]


def is_secret(name: str, value: str) -> bool:
    name = unescaped(name)[-100:]
    spellings = (re.sub(CAMEL_HUMP, "_", name, flags=re.ASCII), name)
    words = [re.sub(NAME_ENDING, "", re.sub("[^a-z0-9]+", "_", each.lower()), count=1) for each in spellings]

    def fits(pattern: str) -> bool:
        return any(re.search(pattern, each, re.ASCII) for each in words)

    is_random = re.search(RANDOM_VALUE, re.split("[&#;?=]", unescaped(value))[0], re.ASCII) is not None
    return not fits(CURSOR_NAME) and (fits(SECRET_NAME) or (fits(DOUBTFUL_NAME) and is_random))


def unescaped(text: str) -> str:
    return re.sub(ESCAPE, lambda match: chr(int(match[1], 16)), text, flags=re.ASCII)
