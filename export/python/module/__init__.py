"""Checks pages against one extraction contract, with nothing but Python 3.9 or later.

Written by "html-contract export python". To change a rule, edit the contract and export it again.

As a library:

    checker = Checker(content_type="text/html; charset=utf-8")  # The content type is optional.
    checker.feed(chunk)                                         # Bytes or text, as often as needed.
    result = checker.close()                                    # Or at once: check(page).
    if result["status"] in ("ok", "empty"):
        print(result["text"])

As a script, it takes saved pages and exits with the status's code (EXIT_CODES). See --help.
It keeps no baseline, so the contract's "drift" limits do not apply.
"""
