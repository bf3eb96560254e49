"""Forms that record a decision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from bidproof.errors import cause
from bidproof.people import Action, Person, needs
from bidproof.workspace import Workspace
from domain.base import BidproofError, digest
from ui.dashboard import links, show

NAME_LENGTH = 80


def key(*parts: object) -> str:
    """A widget's key. It changes with the tender and after each save, which empties the widget."""
    return digest(st.session_state.get("tender"), st.session_state.get("saves"), *parts)


def allowed(person: Person, action: Action, doing: str) -> bool:
    """Whether to offer a form. The workspace checks again."""
    if not person.may(action):
        show.view("parts.aside", f"{doing} needs {needs(action)}.")
    return person.may(action)


def reason(*parts: object, value: str = "", label: str = "Reason") -> str:
    hint = "Kept with your name and the time"
    return st.text_input(label, value, key=key("reason", value, *parts), placeholder=hint, max_chars=2000)


def named(person: Person, *parts: object) -> Person:
    """Asks for a name within a form, if the person has not given one."""
    if person.name:
        return person
    return replace(person, name=st.text_input("Your name", key=key("name", *parts), max_chars=NAME_LENGTH).strip())


def submit(label: str, primary: bool = True) -> bool:
    """The run that follows is drawn from the evaluation that was on screen, so that the decision rests on that."""
    return st.form_submit_button(
        label, type="primary" if primary else "secondary", on_click=lambda: st.session_state.update(deciding=True)
    )


@contextmanager
def form(desk: Workspace, *parts: object, border: bool = True) -> Iterator[Workspace]:
    with st.form(key("form", *parts), border=border):
        yield replace(desk, person=named(desk.person, *parts))


def attempt(person: Person, act: Callable[[], object], done: str, then: str = "") -> None:
    """Do it, say how it went, and draw the page again, at the address `then` if it went well."""
    st.session_state["name"] = person.name
    try:
        act()
    except (BidproofError, OSError) as error:
        st.session_state["outcome"] = cause(error), "bad"
    else:
        st.session_state.update(outcome=(done, "good"), saves=st.session_state.get("saves", 0) + 1)
        if then:
            links.go(then)
    st.rerun()
