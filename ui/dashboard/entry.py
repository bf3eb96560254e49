"""Who is at the browser."""

import time
from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from bidproof.people import Person
from bidproof.sign_in import load_sign_in
from ui.dashboard import show
from ui.dashboard.forms import NAME_LENGTH

COOKIE = "bidproof_name"


def unverified() -> Person:
    """Without sign-in, the browser remembers the name that was typed."""
    remembered = unquote(st.context.cookies.get(COOKIE, ""))[:NAME_LENGTH]
    return Person(st.session_state.setdefault("name", remembered).strip())


def signed_in(sign_in: Path) -> Person | None:
    """The person, or else the page that keeps them out. The file is read each time, so a role ends when it is cut."""
    team, claims = load_sign_in(sign_in), st.user.to_dict()
    person = team.person(claims, time.time()) if claims.get("is_logged_in") else None
    if person and person.roles:
        return person
    with st.container(key="gate"):
        if person:
            show.view("parts.gate", "No access", f"{person.name} has no role here. Ask whoever runs bidproof for one.")
            st.button("Sign out", on_click=st.logout, width="stretch")
        else:
            show.view("parts.gate", "Bids are confidential", "Sign in with your organisation's account to see them.")
            st.button("Sign in", on_click=st.login, type="primary", width="stretch")
    return None


def identity(person: Person) -> None:
    """The foot of the sidebar."""
    if person.verified:
        show.view("parts.person", person)
        st.button("Sign out", on_click=st.logout)
        return
    st.session_state["name-box"] = person.name
    st.text_input(
        "Working as",
        key="name-box",
        placeholder="Your name",
        max_chars=NAME_LENGTH,
        help="There is no sign-in, so decisions record this name as not verified.",
        on_change=lambda: st.session_state.update(name=st.session_state["name-box"]),
    )
