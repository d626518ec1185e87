"""Assembles text into lines and table rows, with one writer for each whitespace mode."""

from __future__ import annotations

import re
import unicodedata

from .tables import COLLAPSIBLE, INVISIBLE, ONLY_JOINERS


def normalize_line(raw: str) -> str:
    line = re.sub(COLLAPSIBLE, " ", re.sub(INVISIBLE, "", raw))
    return "" if re.match(ONLY_JOINERS, line) else unicodedata.normalize("NFC", line.strip(" "))


class StrictWriter:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def write(self, text: str, keeps_newlines: bool) -> None:
        self.parts.append(text)

    def edge(self, name: str = "", is_start: bool = False) -> None:
        if self.parts and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")

    def extend(self, text: str) -> None:
        """Appends to the text that was written last, even if its line has already ended."""
        self.parts.insert(-1 if self.parts[-1:] == ["\n"] else len(self.parts), text)

    def finish(self) -> str:
        return "".join(self.parts)


class Row:
    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self.cell_start = first_line
        self.cells: list[str] = []
        self.is_layout = False  # True if a cell has several lines, or there is text between cells.


class NormalizedWriter:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.rows: list[Row] = []
        self.parts: list[str] = []

    def write(self, text: str, keeps_newlines: bool) -> None:
        first, *others = text.split("\n") if keeps_newlines else [text]
        self.parts.append(first)
        for part in others:
            self.edge()
            self.parts.append(part)

    def edge(self, name: str = "", is_start: bool = False) -> None:
        """Ends the current line. `name` is the block element that starts or ends here."""
        if self.parts and (line := normalize_line("".join(self.parts))):
            self.lines.append(line)
        self.parts.clear()
        if name == "tr" and is_start:
            self.rows.append(Row(len(self.lines)))
        elif name == "tr":
            self.end_row(self.rows.pop())
        elif name in ("td", "th") and self.rows:
            row = self.rows[-1]
            row.is_layout |= len(self.lines) - row.cell_start > (0 if is_start else 1)
            if not is_start:
                row.cells.append(self.lines[-1] if len(self.lines) > row.cell_start else "")
                row.cell_start = len(self.lines)

    def extend(self, text: str) -> None:
        if not self.lines or any(map(normalize_line, reversed(self.parts))):
            self.parts.append(text)
        else:
            self.lines[-1] += text

    def end_row(self, row: Row) -> None:
        if not row.is_layout and row.cell_start == len(self.lines):
            line = "\t".join(row.cells).rstrip("\t")
            self.lines[row.first_line :] = [line] if line else []

    def finish(self) -> str:
        self.edge()
        return "\n".join(self.lines)
