"""Upload: vendors' files in, and a receipt for each."""

from functools import partial
from pathlib import PurePosixPath
from typing import Literal

import streamlit as st

from bidproof import evidence
from bidproof.workspace import Workspace
from domain.bid import Bid, FileReceipt
from ui.dashboard import forms, links, show, viewer


def page(desk: Workspace) -> None:
    bid = links.bid(desk.seen)
    if bid and (file := next((each for each in bid.files if each.file == links.asked("file")), None)):
        _file(desk, bid, file)
        return
    show.title("Upload", "Add each vendor's files as they came. Originals are never changed, and never deleted.")
    receipts, adding = st.columns([5, 2], gap="large")
    with adding:
        if forms.allowed(desk.person, "upload", "Uploading"):
            _add(desk, bid.name if bid else "")
    with receipts:
        if desk.seen.bids:
            show.view("upload.receipts", desk.seen.bids, desk.person.may("upload"))
        else:
            show.empty(
                "No bids yet", "PDFs, scans, workbooks, Word files, e-mails, test logs and ZIPs can all be read."
            )


def _add(desk: Workspace, vendor: str) -> None:
    is_folder = show.choice("as", {"files": "Files or ZIPs", "folder": "A folder"}, "pills") == "folder"
    envelopes = {False: "Technical envelope", True: "Commercial envelope"}
    envelopes = envelopes if desk.seen.tender.two_envelopes else {False: "Files"}
    with forms.form(desk, "upload") as at:
        hint = "A name that is already listed adds to that bid."
        vendor = st.text_input("Vendor", vendor, key=forms.key("vendor", vendor), max_chars=100, help=hint)
        chosen = {
            commercial: st.file_uploader(
                label,
                accept_multiple_files="directory" if is_folder else True,
                key=forms.key("files", label, is_folder),
                help="These are kept unread until someone opens them." if commercial else None,
            )
            for commercial, label in envelopes.items()
        }

        def upload() -> None:
            filled = {commercial: files for commercial, files in chosen.items() if files}
            for commercial, files in (filled or chosen).items():
                at.upload(vendor, [(each.name, each.getvalue()) for each in files], commercial)

        if forms.submit("Add to the tender"):
            forms.attempt(at.person, upload, "Uploaded.", links.here(bid=""))


def _file(desk: Workspace, bid: Bid, file: FileReceipt) -> None:
    show.view("parts.back", "All files", links.to("upload"))
    show.title(file.file, bid.name)
    details, shown = st.columns([2, 3], gap="large")
    with details:
        show.view("upload.receipt", bid, file)
        if file.sha256 and not bid.sealed:
            st.download_button(
                "Download the original",
                lambda: evidence.original(desk.folder, bid, file.file),
                PurePosixPath(file.file).name,
                mime="application/octet-stream",
                on_click="ignore",
                icon=":material/download:",
            )
        if file.sha256 and file.status != "set-aside" and forms.allowed(desk.person, "file", "Withdrawing a file"):
            _decide(desk, bid, file)
    with shown:
        viewer.whole_file(desk, bid, file)


def _decide(desk: Workspace, bid: Bid, file: FileReceipt) -> None:
    fates: dict[str, Literal["accepted", "rejected", "withdrawn"]] = {"Withdraw": "withdrawn"}
    fates = {"Accept it": "accepted", "Reject it": "rejected"} if file.late else fates
    with forms.form(desk, "file", file.sha256) as at:
        show.heading(
            "A late file" if file.late else "Replace or withdraw", "The original stays in the tender's folder."
        )
        new = None if file.late else st.file_uploader("New version", key=forms.key("new", file.sha256))
        reason, back = forms.reason(file.sha256), links.to("upload")
        label = forms.pressed(*fates) if file.late else forms.pressed("Replace", *fates)
        if label == "Replace":
            upload = (new.name, new.getvalue()) if new else None
            forms.attempt(at.person, partial(at.replace_file, bid.name, file.sha256, upload, reason), "Replaced.", back)
        elif label:
            act = partial(at.decide_file, bid.name, file.sha256, fates[label], reason)
            forms.attempt(at.person, act, f"The file is {fates[label]}.", back)
