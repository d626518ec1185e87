"""Matches selectors. Each step is one pass over the page, so the time stays linear."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .builder import HTML_SPACE
from .model import Step
from .tree import Document, Element


def select(document: Document, selector: Sequence[Sequence[Step]]) -> list[Element]:
    """Returns the matching elements in document order."""
    found: set[Element] = set()
    for steps in selector:
        elements = document.elements
        for step in steps:
            elements = take_step(document, elements, step)
        found.update(elements)
    return [element for element in document.elements if element in found]


def take_step(document: Document, elements: list[Element], step: Step) -> list[Element]:
    if step.kind == "tag":
        return [element for element in elements if element.name == step.name]
    if step.kind in ("is", "not"):
        inner = set(select(document, step.inner))
        return [element for element in elements if (element in inner) == (step.kind == "is")]
    if step.kind in ("child", "descendant", "adjacent", "sibling"):
        return follow(document, set(elements), step.kind) if elements else []
    ignores_case = step.ignore_case == "always" or (step.ignore_case == "quirks" and document.is_quirks)

    def matches(element: Element) -> bool:
        fold = ascii_lower if ignores_case or (step.ignore_case == "html" and element.is_html) else str
        return attribute_matches(step.kind, fold(element.attributes[step.name]), fold(step.value))

    return [element for element in elements if step.name in element.attributes and matches(element)]


def ascii_lower(text: str) -> str:
    """Selectors ignore case only for ASCII letters."""
    return re.sub("[A-Z]+", lambda letters: letters[0].lower(), text)


def follow(document: Document, origins: set[Element], combinator: str) -> list[Element]:
    reached = []
    last_child: dict[Element | None, Element] = {}
    for element in document.elements:
        neighbour = element.parent if combinator in ("child", "descendant") else last_child.get(element.parent)
        last_child[element.parent] = element
        if neighbour in origins:
            reached.append(element)
            if combinator in ("descendant", "sibling"):
                origins.add(element)
    return reached


def attribute_matches(operator: str, actual: str, wanted: str) -> bool:
    if operator == "exists":
        return True
    if operator == "=":
        return actual == wanted
    if operator == "|=":
        return actual == wanted or actual.startswith(wanted + "-")
    if operator == "~=":
        return wanted in actual and wanted in re.findall(f"[^{HTML_SPACE}]+", actual)
    holds = {"^=": actual.startswith(wanted), "$=": actual.endswith(wanted), "*=": wanted in actual}
    return bool(wanted) and holds[operator]
