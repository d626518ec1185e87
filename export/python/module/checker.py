"""The public API: Checker and check."""

from __future__ import annotations

import hashlib
import platform
from datetime import datetime, timezone

from .accept import check_content_type, check_is_text, check_signature, check_size
from .decode import decode
from .formats import check_is_no_archive, format_doubts
from .judge import judge
from .links import resolve_url
from .model import Content, Finding, RefusalError, Result, finding
from .page import Page
from .parse import parse
from .redact import without_secrets
from .sniff import encoding_of
from .tables import CONTRACT, EXIT_CODES, VERSION


class Checker:
    """Checks one page. The result does not depend on where the chunks are split."""

    def __init__(self, content_type: str | None = None, url: str | None = None) -> None:
        """`url` is where the page came from. Links are resolved against it instead of the contract's URL."""
        if url is not None and not resolve_url(url, None):
            raise ValueError("Expected an absolute URL such as https://example.org/news/.")
        self._url = without_secrets(url) if url else CONTRACT.url
        self._content_type = content_type
        self._data = bytearray()
        self._is_text: bool | None = None
        self._result: Result | None = None

    def feed(self, chunk: bytes | str) -> None:
        """Adds a chunk. Prefer bytes, which are decoded as the page and contract say. Text is used as it is."""
        if self._result:
            raise ValueError("This checker is closed. Make a new Checker for each page.")
        if self._is_text not in (None, isinstance(chunk, str)):
            raise TypeError("Expected all chunks of a page to be bytes, or all to be text, but found both.")
        self._is_text = isinstance(chunk, str)
        if len(self._data) <= CONTRACT.max_bytes:
            self._data += chunk.encode("utf-8", "surrogatepass") if isinstance(chunk, str) else chunk

    def close(self) -> Result:
        """Returns the result. A bad page never raises an exception: every failure is a result."""
        self._result = self._result or self._check()
        return self._result

    def _check(self) -> Result:
        meta = empty_meta()
        findings: list[Finding] = []
        text = None
        try:
            source = self._read(meta, findings)
            meta["parser"] = {"name": "html.parser", "version": platform.python_version(), "reason": "Python export"}
            document = parse(source)
            page = Page(document, self._url)
            text = "" if page.is_root_missing else page.text
            status = judge(page, source, str(meta["encoding"]), findings)
        except RefusalError as refusal:
            status = refusal.status
            findings.append(refusal.finding)
        return result_of(status, findings, meta, text)

    def _read(self, meta: dict[str, object], findings: list[Finding]) -> str:
        data = bytes(self._data)
        check_size(len(data))
        meta.update(bytes=len(data), sha256=hashlib.sha256(data).hexdigest())
        check_signature(data)
        check_is_no_archive(data)
        charset = check_content_type(self._content_type)
        meta["encoding"] = encoding = "utf-8" if self._is_text else encoding_of(data, charset)
        source = data.decode("utf-8", "surrogatepass") if self._is_text else decode(data, encoding, findings)
        check_is_text(source)
        source = source.removeprefix("\ufeff")
        findings.extend(format_doubts(source))
        return source


def check(page: bytes | str, content_type: str | None = None, url: str | None = None) -> Result:
    checker = Checker(content_type, url)
    checker.feed(page)
    return checker.close()


def empty_meta() -> dict[str, object]:
    return {
        **dict.fromkeys(("sha256", "bytes", "encoding", "parser")),
        "contractSha256": CONTRACT.sha256,
        "checkedAt": datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "version": VERSION,
        "runtime": "python " + ".".join(platform.python_version_tuple()[:2]),
    }


def result_of(status: str, findings: list[Finding], meta: dict[str, object], text: str | None = None) -> Result:
    findings = sorted(findings, key=lambda found: found["severity"] == "warning")
    if CONTRACT.strict and findings:
        status = status if EXIT_CODES[status] else "contract-failed"
        for found in findings:
            found["severity"] = "error"
    if CONTRACT.fields_left_out:
        message = f"Exported with --text-only, so these fields are not checked: {', '.join(CONTRACT.fields_left_out)}."
        findings.append(finding("fields-left-out", message, "fields", "warning"))
    result: Result = {"status": status, "retryable": False}
    if text is not None and EXIT_CODES[status] == 0:
        result["text"], result["fields"] = text, {}
    elif text is not None:
        result["partial"] = Content(text=text, fields={})
    result["findings"] = findings
    result["meta"] = meta
    return result
