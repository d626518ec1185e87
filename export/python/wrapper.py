"""Runs a contract through html-contract.cjs, with Node on PATH. Export it again after you change the contract."""

import base64
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Callable, Optional, Union, cast

Passed = Any
Result = Any

CONTRACT: str
RUNTIME: str

_FOLDER = Path(__file__).resolve().parent
# The call is sent on standard input, which keeps secrets off the command line. Python also confirms there that
# on_change has returned.
_PROGRAM = """
const input = require('node:readline').createInterface({ input: process.stdin })[Symbol.asyncIterator]();
// Python hangs up if on_change raises.
process.stdout.on('error', () => {});
const send = (kind, value) => new Promise((done) => process.stdout.write(JSON.stringify([kind, value]) + '\\n', done));
async function main() {
  const { url, page, options } = JSON.parse((await input.next()).value);
  const library = require(process.argv[1]);
  const contract = library.loadContract(process.argv[2]);
  if (page !== undefined) return library.check(Buffer.from(page, 'base64'), contract, options);
  const onChange = async (result) => {
    await send('changed', result);
    if ((await input.next()).done) throw new Error('The change was not taken.');
  };
  const address = url === null ? [] : [url];
  return library.checkUrl(...address, contract, options.baseline ? { ...options, onChange } : options);
}
main().then((result) => send('result', result), (error) => send('error', error.message)).then(() => process.exit());
"""


class CheckError(Exception):
    """Raised if the contract, an option or the baseline is invalid. A page that fails returns a result instead."""


def check(
    page: bytes,
    *,
    url: Optional[str] = None,
    content_type: Optional[str] = None,
    now: Optional[str] = None,
    strict: bool = False,
    job: Optional[str] = None,
    vars: Optional[Mapping[str, object]] = None,
) -> Result:
    """Checks a page that you have downloaded. Its links are not followed."""
    options = {
        "url": url,
        "contentType": content_type,
        "now": now,
        "strict": strict,
        "job": job,
        "vars": vars and dict(vars),
    }
    return _call({"page": base64.b64encode(page).decode()}, options, None)


def check_url(
    url: Optional[str] = None,
    *,
    baseline: Union[str, Path, None] = None,
    on_change: Optional[Callable[[Result], object]] = None,
    accept: bool = False,
    env: Optional[Mapping[str, str]] = None,
    headers: Optional[Mapping[str, str]] = None,
    timeout: Optional[float] = None,
    retries: Optional[int] = None,
    delay: Optional[float] = None,
    max_pages: Optional[int] = None,
    converters: Optional[Mapping[str, str]] = None,
    now: Optional[str] = None,
    strict: bool = False,
    job: Optional[str] = None,
    vars: Optional[Mapping[str, object]] = None,
) -> Result:
    """Downloads and checks a page and the pages that it leads to. The URL defaults to the one in the contract.

    The baseline is saved after on_change has returned. If only followed pages failed, on_change gets the failed result.
    A converter is a shell command.
    """
    if on_change and baseline is None:
        raise CheckError("on_change needs a baseline, to tell what has changed.")
    options = {
        "baseline": baseline and str(baseline),
        "accept": accept,
        "env": env and dict(env),
        "headers": headers and dict(headers),
        "timeout": timeout,
        "retries": retries,
        "delay": delay,
        "maxPages": max_pages,
        "now": now,
        "strict": strict,
        "job": job,
        "vars": vars and dict(vars),
        "converters": converters and dict(converters),
    }
    return _call({"url": url}, options, on_change)


def _call(
    call: Mapping[str, object], options: Mapping[str, object], on_change: Optional[Callable[[Result], object]]
) -> Result:
    command = ["node", "-e", _PROGRAM, str(_FOLDER / RUNTIME), str(_FOLDER / CONTRACT)]
    given = {name: value for name, value in options.items() if value is not None}
    try:
        node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise CheckError("Expected Node 20.19 or later on PATH.") from error
    with node:
        assert node.stdin and node.stdout
        node.stdin.write(json.dumps({**call, "options": given}).encode() + b"\n")
        node.stdin.flush()
        for line in node.stdout:
            kind, value = json.loads(line)
            if kind == "error":
                raise CheckError(value)
            if kind == "result":
                return cast(Result, value)
            if on_change:
                on_change(value)
            node.stdin.write(b"\n")
            node.stdin.flush()
    raise CheckError(f"Node ended with {node.returncode} before it had a result.")
