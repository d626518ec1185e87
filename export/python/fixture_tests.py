"""Checks each fixture's exact status, error codes and text against its *.expected.json file.

Written by "html-contract export python". Run it with "python -m unittest" in this folder.
Export again after you change the contract or add a fixture.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import sys
import unittest
from pathlib import Path

MODULE_NAME: str
CONTRACT_PATH: str
EXPECTATION_ENDING: str

# Maps each fixture's path to the path of its expectation.
FIXTURES: dict[str, str]

# Used with --text-only: for each fixture whose outcome depends on fields, the status and errors without the fields.
WITHOUT_FIELDS: dict[str, dict[str, object]]

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER))
exported = importlib.import_module(MODULE_NAME)


class ContractTest(unittest.TestCase):
    maxDiff = None

    def test_fixtures(self) -> None:
        self.assertTrue(FIXTURES, 'The contract has no fixtures. Add one with "html-contract add", and export again.')
        for page, expectation in FIXTURES.items():
            with self.subTest(page):
                self.check_fixture(page, FOLDER / expectation)

    def check_fixture(self, page: str, expectation: Path) -> None:
        self.assertTrue(expectation.exists(), 'No expectation. Record one with "html-contract test --update".')
        expected = {**json.loads(expectation.read_bytes()), **WITHOUT_FIELDS.get(page, {})}
        self.assertEqual(expected["version"], 1, "The expectation has another format version. Export again.")
        result = exported.check((FOLDER / page).read_bytes(), expected.get("contentType"), expected.get("url"))
        errors = sorted({finding["code"] for finding in result["findings"] if finding["severity"] == "error"})
        self.assertEqual((result["status"], errors), (expected["status"], expected["errors"]), result["findings"])
        text = result.get("partial", result).get("text")
        self.assertEqual(text.split("\n") if text else [], expected["text"])

    def test_no_fixture_is_left_out(self) -> None:
        known = {FOLDER / expectation for expectation in FIXTURES.values()}
        neighbours = {path for folder in {path.parent for path in known} for path in folder.iterdir()}
        unknown = sorted(path.name for path in neighbours - known if path.name.endswith(EXPECTATION_ENDING))
        self.assertEqual(unknown, [], "These belong to no exported fixture. Export again, or delete them.")

    def test_export_is_current(self) -> None:
        contract = FOLDER / CONTRACT_PATH
        if not contract.exists():
            self.skipTest("The contract is not on this machine.")
        sha256 = hashlib.sha256(contract.read_text(encoding="utf-8-sig").encode()).hexdigest()
        self.assertEqual(sha256, exported.CONTRACT.sha256, "The contract has changed. Export it again.")


if __name__ == "__main__":
    unittest.main()
