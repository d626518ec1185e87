"""Detects captchas and consent walls: pages that have nothing else to read or to fill in."""

from __future__ import annotations

from .model import has
from .short_page import Passage, ShortPage, Sign, total_length_of, with_ancestors
from .tables import (
    AGREEING_LABEL,
    AGREEING_MARKUP,
    CAPTCHA_ANSWERS,
    CAPTCHA_PAGE_CONTENT,
    CAPTCHA_PUZZLES,
    CAPTCHA_WIDGETS,
    CHOICES,
    CONSENT_ACTION,
    CONSENT_PAGE_CONTENT,
    CONSENT_TOPIC,
    COOKIES,
    DATA,
    DIALOGS,
    MAX_CAPTCHA_TEXT,
    MAX_LABEL,
    MAX_WALL_LINKS,
    MEDIA,
    NOTICE_NAME,
    PLAIN_FIELDS,
    POLICY,
    TABLE_HEADERS,
    TEXT_FIELDS,
    UNSEEN_CAPTCHAS,
)
from .tree import Element


def captcha_sign(short: ShortPage) -> Sign | None:
    find = short.find_outside_margins
    widgets, puzzles = find(CAPTCHA_WIDGETS), find(CAPTCHA_PUZZLES)
    if total_length_of(short.prose) > MAX_CAPTCHA_TEXT or set(find(CAPTCHA_PAGE_CONTENT)) - with_ancestors(
        widgets + puzzles
    ):
        return None
    fields = find(TEXT_FIELDS) + find(CHOICES)
    is_one_answer = not widgets and len(fields) == 1 and len(find(PLAIN_FIELDS)) == 1
    if set(fields) - set(find(CAPTCHA_ANSWERS)) and not is_one_answer:
        return None

    # The word "captcha" in an image or class is not enough: an article about captchas has it too, and a shop may have
    # an empty placeholder for a captcha.
    holds_text = with_ancestors(passage.parent for passage in short.prose)
    has_figures = has_numbers(short)

    def is_puzzle(element: Element) -> bool:
        if short.places[element].form:
            return True
        return bool(fields) if element.name == "img" else element not in holds_text and not has_figures

    seen = {*widgets, *filter(is_puzzle, puzzles)} - short.within(short.find(UNSEEN_CAPTCHAS))
    return Sign("bot-check", "it has a captcha, and nothing else to fill in") if seen else None


def consent_sign(short: ShortPage) -> Sign | None:
    on_topic = [passage for passage in short.passages if not passage.place.control and has(CONSENT_TOPIC, passage.text)]
    heading = next((passage.text for passage in short.prose if passage.place.is_in_heading), "")
    if not on_topic or short.find_outside_margins(TEXT_FIELDS) or has(POLICY, heading):
        return None
    controls = agreeing_controls_of(short)
    if not controls:
        return None
    named = {*short.find(DIALOGS), *filter(is_named_as_notice, short.places)}
    in_named = short.within(named)
    control = next((candidate for candidate in controls if candidate in in_named), controls[0])

    # The notice is an element that contains both the control and the text about consent. A form does not count, as it
    # may wrap the whole page.
    holders = (with_ancestors([control]) - {control}) & with_ancestors(passage.parent for passage in on_topic)
    inward = [element for element in short.places if element in holders]
    notices = [element for element in inward if element in named]
    notices += [element for element in reversed(inward) if not short.places[element].form]
    if not notices or has_content_beside(short, notices[0]):
        return None
    if notices[0] not in named and short.find(TABLE_HEADERS):
        return None
    is_the_subject = notices[0] in named or has(CONSENT_TOPIC, f"{short.title} {heading}")
    if not is_the_subject and has_other_subject(short, on_topic[0], controls[-1]):
        return None
    return Sign("consent-wall", "it asks for consent, and has nothing else to read")


def markup_of(element: Element | None, attributes: str) -> str:
    return " ".join(element.attributes.get(name, "") for name in attributes.split()).lower() if element else ""


def is_named_as_notice(element: Element) -> bool:
    return element.name not in ("html", "body") and has(NOTICE_NAME, markup_of(element, "id class"))


def agreeing_controls_of(short: ShortPage) -> list[Element]:
    buttons = set(short.buttons)
    labels: dict[Element | None, str] = {}
    for passage in short.passages:
        labels[passage.place.control] = labels.get(passage.place.control, "") + passage.text

    def agrees(control: Element) -> bool:
        label = " ".join(labels.get(control, markup_of(control, "value")).split())
        return (
            (len(label) <= MAX_LABEL and has(AGREEING_LABEL, label))
            or has(AGREEING_MARKUP, markup_of(control, "id class name value onclick href"))
            or (control in buttons and has(CONSENT_ACTION, markup_of(short.places[control].form, "action")))
        )

    controls = [element for element, place in short.places.items() if place.control is element]
    return [control for control in controls if control.name != "select" and agrees(control)] or bare_choice_of(short)


def has_numbers(short: ShortPage) -> bool:
    return any(has(r"\d", passage.text) for passage in short.prose)


def bare_choice_of(short: ShortPage) -> list[Element]:
    """Returns adjacent buttons on a page that mentions cookies, whatever their labels.

    To exclude recipes, the page must have no numbers and no heading that mentions cookies.
    """
    mentions = [passage.place for passage in short.prose if has(COOKIES, passage.text)]
    if not mentions or any(place.is_in_heading for place in mentions):
        return []
    if has_numbers(short) or short.find_outside_margins(DATA):
        return []
    buttons = [button for button in short.buttons if not short.places[button].is_in_margin]
    return [button for previous, button in zip(buttons, buttons[1:]) if previous.parent is button.parent]


def has_content_beside(short: ShortPage, notice: Element) -> bool:
    """Returns whether the page has content outside the notice.

    A logo, a heading and the site's navigation do not count.
    """
    inside = short.within([notice])
    related = inside | with_ancestors([notice])
    outside = [passage for passage in short.passages if passage.parent not in inside]
    places = [passage.place for passage in outside if not passage.place.is_in_margin and "©" not in passage.text]
    if any(not place.control and not place.is_in_heading for place in places):
        return True
    if set(short.find_outside_margins(CONSENT_PAGE_CONTENT)) - related:
        return True

    links = {place.control for place in places if place.control and place.control.name == "a"}
    headings = {place.block for place in places if place.is_in_heading}
    pieces = len(headings) + len(set(short.find_outside_margins(MEDIA)) - related)
    if len(links) > MAX_WALL_LINKS or (pieces > 1 and not has(CONSENT_TOPIC, short.title)):
        return True
    # Navigation without any heading suggests an ordinary page that is empty apart from its cookie banner.
    has_heading = any(passage.place.is_in_heading for passage in short.passages)
    return not has_heading and any(passage.place.is_in_margin for passage in outside)


def has_other_subject(short: ShortPage, first_on_topic: Passage, last_control: Element) -> bool:
    """Returns whether the page has prose before the notice or a heading after it.

    This is used when no element marks the notice's boundaries.
    """
    places = [passage.place for passage in short.passages]
    start = next(index for index, place in enumerate(places) if place.block is first_on_topic.place.block)
    end = max((index for index, place in enumerate(places) if place.control is last_control), default=len(places))
    return any(
        passage.is_prose and (index > end if passage.place.is_in_heading else index < start)
        for index, passage in enumerate(short.passages)
    )
