"""The command-line interface."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from .checker import Checker, empty_meta, result_of
from .links import resolve_url
from .model import Result, finding
from .tables import CONTRACT, EXIT_CODES

CHUNK_BYTES = 1 << 18


def check_file(path: str, content_type: str | None = None, url: str | None = None) -> Result:
    """Checks a saved page. The path "-" means standard input."""
    checker = Checker(content_type, url)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            size = 0
            while size <= CONTRACT.max_bytes and (chunk := file.read(CHUNK_BYTES)):
                checker.feed(chunk)
                size += len(chunk)
    except OSError as error:
        failure = finding("read-failed", f"Cannot read the page: {error.strerror}.")
        return result_of("transport-failed", [failure], empty_meta())
    return checker.close()


def format_verdict(result: Result) -> str:
    lines = [f"{result['status']}  {result['page']}"]
    for found in result["findings"]:
        rule = f" ({found['rule']})" if "rule" in found else ""
        lines.append(f"  {found['severity']} {found['code']}: {found['message']}{rule}")
    return "\n".join(inert(line.replace("\n", " ")) for line in lines)


def inert(text: str) -> str:
    """Replaces the control characters that a terminal would act on."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def print_utf8(text: str) -> None:
    """Prints as UTF-8 regardless of the locale, because cron often sets none."""
    sys.stdout.buffer.write(text.removesuffix("\n").encode("utf-8", "backslashreplace") + b"\n")
    sys.stdout.buffer.flush()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Checks saved pages. Exits with the first failing page's code.")
    parser.add_argument("pages", nargs="+", metavar="PAGE", help="a file, or - for standard input")
    parser.add_argument("--content-type", metavar="TYPE", help="the Content-Type header that the page came with")
    parser.add_argument("--url", help="where the page came from: the base for its links")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one result a line")
    output.add_argument("--text", action="store_true", help="print a passing page's text; verdicts go to stderr")
    options = parser.parse_args(arguments)
    if any(re.match("https?://", path, re.IGNORECASE) for path in options.pages):
        parser.error("expected a file, but found a URL. Download the page first: this script does not.")
    if options.url is not None and not resolve_url(options.url, None):
        parser.error("--url needs an absolute URL such as https://example.org/news/.")
    exit_code = 0
    for path in options.pages:
        result = check_file(path, options.content_type, options.url)
        result["page"] = path
        if options.text:
            print(format_verdict(result), file=sys.stderr)
            if result.get("text"):
                print_utf8(inert(result["text"]) if sys.stdout.isatty() else result["text"])
        else:
            print_utf8(json.dumps(result) if options.json else format_verdict(result))
        exit_code = exit_code or EXIT_CODES[result["status"]]
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
