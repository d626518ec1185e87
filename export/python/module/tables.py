"""The contract, and the tables that html-contract itself works with."""

from __future__ import annotations

from .model import Contract, Rule

CONTRACT: Contract

VERSION: str
EXIT_CODES: dict[str, int]

SIGNATURES: dict[str, str]
CONTROL_SAMPLE: int
MAX_CONTROL_SHARE: float
SNIFFED_BYTES: int

MAX_DEPTH: int
MAX_NODES: int
MIN_NODE_LIMIT: int

SKIPPED: frozenset[str]
BLOCKS: frozenset[str]
PREFORMATTED: frozenset[str]
HEADINGS: frozenset[str]
VOID_ELEMENTS: frozenset[str]
OPTIONAL_END_TAGS: frozenset[str]
INVISIBLE: str
COLLAPSIBLE: str
ONLY_JOINERS: str
SCRIPT_SPACE: str

MAX_ERROR_PAGE_TEXT: int
MAX_SHELL_TEXT: int
WORDINGS: dict[str, str]
TITLE_SEPARATOR: str
PLACEHOLDER: str
CHALLENGE_MARKUP: Rule
MOUNT_POINTS: Rule
RUNNING_SCRIPTS: Rule
