"""Resolves URLs as the WHATWG URL Standard does. urljoin neither percent-encodes nor normalizes."""

from __future__ import annotations

import ipaddress
import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from .tree import Document

DEFAULT_PORTS = {"ftp": 21, "http": 80, "https": 443, "ws": 80, "wss": 443}


class Address(NamedTuple):
    scheme: str
    authority: str  # Includes the leading "//". Likewise, query includes "?" and fragment includes "#".
    path: str
    query: str
    fragment: str

    def __str__(self) -> str:
        return f"{self.scheme}:{self.authority}{self.path}{self.query}{self.fragment}"


def base_of(document: Document, url: str | None) -> Address | None:
    """Returns the base URL for links: <base href> resolved against the page's URL, without its credentials."""
    page = resolve_url(url or "", None)
    page = page and page._replace(authority=re.sub("//.*@", "//", page.authority))
    bases = (element for element in document.elements if element.kind == "base" and "href" in element.attributes)
    return next((resolve_url(base.attributes["href"], page) for base in bases), None) or page


def resolve_url(href: str, base: Address | None) -> Address | None:
    href = re.sub(r"[\t\n\r]", "", href.strip("".join(map(chr, range(0x21)))))
    parts = re.split(r"\A(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?([^?#]*)([^#]*)(.*)", href)
    written_scheme, path, query, fragment = parts[1:5]
    scheme = (written_scheme or (base.scheme if base else "")).lower()
    is_web = scheme in DEFAULT_PORTS
    is_special = is_web or scheme == "file"
    query, fragment = percent_encode(query, " \"<>'" if is_special else ' "<>'), percent_encode(fragment, ' "<>`')
    path = path.replace("\\", "/") if is_special else path
    if written_scheme and not (is_special and base and base.scheme == scheme):
        base = None
    if not scheme or (base and not base.path.startswith("/") and not base.authority and not href.startswith("#")):
        return None
    authority = "//" if scheme == "file" else ""
    if path.startswith("//") or (is_web and not base):
        written, slash, path = (path.lstrip("/") if is_web else path[2:]).partition("/")
        try:
            authority, path = "//" + authority_of(written, scheme), slash + path
        except ValueError:
            return None
    elif base and not path:
        return base._replace(query=query or base.query, fragment=fragment)
    elif base:
        authority = base.authority
        path = path if path.startswith("/") else f"{base.path.rpartition('/')[0]}/{path}"
    path = path_of(path) if is_special or path.startswith("/") else percent_encode(path, "")
    return Address(scheme, authority, path, query, fragment)


def path_of(path: str) -> str:
    segments: list[str] = []
    for segment in path.removeprefix("/").split("/"):
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del segments[-1:]
        elif dots != ".":
            segments.append(percent_encode(segment, ' "<>`{}'))
    return "/" + "/".join([*segments, ""] if dots in (".", "..") else segments)


def authority_of(written: str, scheme: str) -> str:
    """Normalizes a URL's credentials, host and port. Raises ValueError if a browser would reject them."""
    credentials, _, server = written.rpartition("@")
    user, _, password = (percent_encode(part, ' "<>`{}:;=@[\\]^|') for part in credentials.partition(":"))
    match = re.fullmatch(r"(\[[^%]*\]|[^:]*)(?::([0-9]*))?", server)
    if not match or int(match[2] or 0) > 0xFFFF or (not match[1] and (written or scheme in DEFAULT_PORTS)):
        raise ValueError(written)
    port = f":{int(match[2])}" if match[2] and int(match[2]) != DEFAULT_PORTS.get(scheme) else ""
    login = f"{user}:{password}".removesuffix(":")
    return (login and f"{login}@") + host_of(match[1], is_domain=scheme in DEFAULT_PORTS or scheme == "file") + port


def host_of(host: str, is_domain: bool) -> str:
    if host.startswith("[") and host.endswith("]"):
        return f"[{ipaddress.IPv6Address(host[1:-1])}]"
    if is_domain:
        host = unicodedata.normalize("NFKC", unquote(host, errors="strict")).lower().replace("\u3002", ".")
        host = re.sub("[\u00ad\u200b\u2060\ufeff]", "", host)
    if re.search(r"[\x00 #/:<>?@\[\\\]^|]", host) or (is_domain and ("%" in host or not host.isprintable())):
        raise ValueError(host)
    if not is_domain:
        return percent_encode(host, "")
    if re.search(r"(?:\A|\.)[0-9]+\.?\Z", host):
        return str(ipaddress.IPv4Address(host.removesuffix(".")))
    labels = host.split(".")
    if any(len(label) > 63 and not label.isascii() for label in labels):
        raise ValueError(host)
    return ".".join(label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels)


def percent_encode(text: str, also: str) -> str:
    def encode(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode("utf-8", "replace"))

    return re.sub("|".join(["[^ -~]", *map(re.escape, also)]), encode, text)
