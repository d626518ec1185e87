"""Reads [module path, page, content type, URL] entries as JSON, and prints each one's result. A page is base64."""

import base64
import functools
import json
import runpy
import sys

load = functools.cache(runpy.run_path)
entries = json.load(sys.stdin.buffer)
json.dump([load(module)["check"](base64.b64decode(page), *known) for module, page, *known in entries], sys.stdout)
