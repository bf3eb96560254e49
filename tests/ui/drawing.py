"""Pages drawn without a browser."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from streamlit.testing.v1 import AppTest

from bidproof.people import Person

REVIEWER = Person("Reviewer")


def _script(folder, path, person):
    import streamlit as st

    from ui.dashboard import app

    st.session_state.update(page=path, tender="tender")
    app.draw(app.PAGES[path], folder, person)


def drawn(folder, address, person=REVIEWER):
    parts = urlsplit(address)
    page = AppTest.from_function(_script, args=(folder, parts.path.strip("/"), person), default_timeout=240)
    page.query_params.update(parse_qsl(parts.query))
    assert not page.run().exception, address
    return page


def html(page):
    return "".join(each.proto.body for each in page.get("html"))


def text(page):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html(page))).split())


def box(page, label, place=0):
    kinds = (page.text_input, page.text_area, page.number_input, page.selectbox, page.multiselect, page.checkbox)
    return [each for kind in kinds for each in kind if each.label == label][place]


def press(page, label):
    """Returns what the person is told."""
    next(each for each in page.button if each.label == label).click()
    assert not page.run().exception
    return page.session_state["outcome"][0]


def _shape(address):
    """Addresses of one shape differ only in which bid, fact, line or file they show."""
    parts = urlsplit(address)
    asked = dict(parse_qsl(parts.query))
    if any(name in asked for name in ("finding", "fact", "line", "table", "file")):
        asked = {name: "" for name in asked if name not in ("tab", "group", "topic")}
    return parts.path, *sorted((name, value if name in ("tab", "group") else "") for name, value in asked.items())


def crawl(folder, person=REVIEWER):
    """Every page, and one of each shape of address that it links to."""
    from ui.dashboard.app import PAGES

    waiting, seen = [f"/{path}?tender=tender" for path in PAGES], set()
    while waiting:
        address = waiting.pop(0)
        if _shape(address) not in seen and urlsplit(address).path.strip("/") in PAGES:
            seen.add(_shape(address))
            yield address, (page := drawn(folder, address, person))
            waiting += map(unescape, re.findall('href="(/[^"]*)"', html(page)))
