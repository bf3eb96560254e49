"""Everything that a person can change in a tender. Roles are enforced here, below the pages."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

from bidproof import checks, store
from bidproof.corrections import files_ground, finding_ground
from bidproof.evaluating import BIDS, bid_paths, evaluate_folder, hashes_of
from bidproof.files import safe_name, safe_path, unused, write_whole
from bidproof.identity import bid_ids
from bidproof.intake import COMMERCIAL_FOLDER, originals
from bidproof.people import Person
from bidproof.records import result_ground, snapshot, standing, subject
from bidproof.tender_edit import Changes, criteria, differences, with_changes
from bidproof.tender_file import FILE, load_tender, parse_tender, tender_text
from domain.base import BidproofError
from domain.decision import Decision, DecisionKind
from domain.evaluation import EvaluatedBid, Evaluation
from domain.lines import ColumnRole
from domain.source import Source
from ingest import limits


@dataclass(frozen=True)
class Workspace:
    """One person at one tender. `seen` is the evaluation on their screen: what others did since is not overwritten."""

    folder: Path
    person: Person
    seen: Evaluation

    def upload(self, vendor: str, files: Sequence[tuple[str, bytes]], commercial: bool = False) -> list[str]:
        """Add files, by name and content, to a vendor's bid. Nothing is overwritten. Returns the names as kept."""
        self.person.require("upload")
        paths = bid_paths(self.folder)
        name = next((each for each in paths if each.casefold() == safe_name(vendor).casefold()), safe_name(vendor))
        home = paths.get(name) or safe_path(self.folder / BIDS, name)
        if too_large := [file for file, content in files if len(content) > limits.FILE_BYTES]:
            raise BidproofError(f"{too_large[0]} is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB.")
        kept = []
        for file, content in files:
            with store.writing(self.folder) as log:
                path = safe_path(home / COMMERCIAL_FOLDER if commercial else home, file)
                if not (path.is_file() and path.read_bytes() == content):
                    write_whole(path := unused(path), content)
                    sha256, relative = hashlib.sha256(content).hexdigest(), path.relative_to(home).as_posix()
                    log.append(self._decision("upload", self._remember(log, name), sha256, relative))
                kept.append(path.relative_to(home).as_posix())
        return kept

    def decide_file(
        self, bid: str, sha256: str, fate: Literal["accepted", "rejected", "withdrawn"], reason: str
    ) -> Decision:
        """Accept or reject a late file, or withdraw any. To replace one, upload the new and withdraw the old."""
        checks.one_of(sha256, [each.sha256 for each in self._bid(bid).files if each.sha256], "file")
        checks.one_of(fate, ("accepted", "rejected", "withdrawn"), "decision")
        return self._decide("file", bid, sha256, fate, reason)

    def correct_fact(self, bid: str, key: str, value: object, reason: str, source: Source | None = None) -> Decision:
        """Enter or correct a fact; None says that the bid does not give it. `source` is where the person read it."""
        cited = source.model_dump(mode="json", exclude_defaults=True) if source else None
        entry = None if value is None else {"value": checks.fact_value(key, value), "source": cited}
        return self._decide("fact", bid, checks.fact_key(key), entry, reason, files_ground(self._bid(bid)))

    def correct_line(self, bid: str, line_id: str, changes: Mapping[str, object] | None, reason: str) -> Decision:
        """Change fields of a line, on top of earlier changes; None says that it is no line."""
        checks.one_of(line_id, [line.id for line in self._bid(bid).lines], "line")
        earlier = next((each for each in self._in_force(bid) if each.target == line_id), None)
        if earlier and earlier.kind == "new-line" and changes is None:
            return self.revoke(earlier.number, reason)
        before = earlier.value if earlier and isinstance(earlier.value, dict) else {}
        fields = None if changes is None else before | checks.line_fields(changes)
        return self._decide(
            earlier.kind if earlier else "line", bid, line_id, fields, reason, files_ground(self._bid(bid))
        )

    def add_line(self, bid: str, fields: Mapping[str, object], reason: str) -> Decision:
        line = checks.line_fields({"description": "", "currency": self._bid(bid).pricing.currency, **fields})
        return self._decide("new-line", bid, uuid4().hex, line, reason, files_ground(self._bid(bid)))

    def set_columns(self, bid: str, table_id: str, roles: Sequence[ColumnRole], reason: str) -> Decision:
        tables = {table.id: table for table in self._bid(bid).tables}
        checks.one_of(table_id, tables, "table")
        return self._decide("columns", bid, table_id, checks.column_roles(roles, tables[table_id]), reason)

    def rule_on(self, bid: str, finding_key: str, verdict: Literal["waived", "pass", "fail"], reason: str) -> Decision:
        """Waive a finding, or judge one that the rules could not decide. The rule's own verdict stays."""
        findings = {each.key: each for each in self._bid(bid).findings}
        checks.one_of(finding_key, findings, "finding")
        checks.ruling(findings[finding_key], verdict)
        ground = finding_ground(findings[finding_key], self._bid(bid), self.seen.tender)
        return self._decide("ruling", bid, finding_key, verdict, reason, ground)

    def mark(self, bid: str, criterion: str, mark: float, reason: str) -> Decision:
        checks.one_of(criterion, [each.name for each in self.seen.ranking.criteria if each.marked], "marked criterion")
        if not 0 <= mark <= 100:
            raise BidproofError("A mark is from 0 to 100.")
        return self._decide("mark", bid, criterion, mark, reason, files_ground(self._bid(bid)))

    def edit_tender(self, changes: Changes, reason: str = "") -> None:
        """Set keys of `tender.yaml`, keeping its comments and whatever others changed meanwhile."""
        self.person.require("edit")
        with store.writing(self.folder) as log:
            text = tender_text(self.folder)
            before, edited = parse_tender(text), with_changes(text, changes)
            after = parse_tender(edited)
            checks.unchanged(changes, self.seen.tender, before)
            if not (changed := list(differences(criteria(before), criteria(after)))):
                return
            if any(each.kind == "freeze" for each in standing(log.history().decisions)) and not reason.strip():
                raise BidproofError("The criteria are frozen. Give a reason: the change will be shown on every report.")
            if before.two_envelopes and not after.two_envelopes and any(bid.sealed for bid in self.seen.bids):
                raise BidproofError("Two envelopes cannot be switched off while a commercial envelope is sealed.")
            log.append(self._decision("edit", "", "", changed, reason))
            write_whole(self.folder / FILE, edited)

    def freeze(self, reason: str = "") -> Decision:
        """From now on, a change to the tender is shown on every report."""
        with self._deciding("freeze") as log:
            if any(each.kind == "freeze" for each in standing(log.history().decisions)):
                raise BidproofError("The criteria are already frozen.")
            return log.append(self._decision("freeze", "", "", criteria(load_tender(self.folder)), reason))

    def open_envelopes(self, reason: str = "") -> list[str]:
        """Open the commercial envelope of each bid that has qualified, and of no other. Returns their names."""
        self.person.require("open-envelope")
        bids = [bid for bid in self._current().bids if bid.sealed and bid.standing.status == "qualified"]
        if not bids:
            raise BidproofError("No sealed bid has qualified. Settle the open technical findings first.")
        with self._deciding("open-envelope") as log:
            for bid in bids:
                log.append(self._decision("open-envelope", self._remember(log, bid.name), "", None, reason))
        return [bid.name for bid in bids]

    def sign_off(self, reason: str = "") -> Decision:
        """Sign the result as seen. The signature reopens if the result changes."""
        self.person.require("sign-off")
        now = self._current()
        checks.signable(now)
        signed = snapshot(criteria(now.tender), now.bids)
        ground = result_ground(signed, [each.decision for each in now.decisions])
        with self._deciding("sign-off") as log:
            for bid in now.bids:
                self._remember(log, bid.name)
            return log.append(self._decision("sign-off", "", "", signed, reason, ground))

    def revoke(self, number: int, reason: str) -> Decision:
        """Take back a decision. It stays in the history."""
        records = {each.decision.number: each for each in self.seen.decisions}
        checks.one_of(number, records, "decision")
        checks.revocable(records[number], self.person)
        with self._deciding(records[number].decision.kind) as log:
            return log.append(self._decision("revoke", "", str(number), None, checks.reason(reason)))

    def _bid(self, name: str) -> EvaluatedBid:
        bids = {bid.name: bid for bid in self.seen.bids}
        checks.one_of(name, bids, "bid")
        return bids[name]

    def _in_force(self, bid: str) -> list[Decision]:
        return [each.decision for each in self.seen.decisions if each.bid == bid and each.state == "in-force"]

    def _current(self) -> Evaluation:
        now = evaluate_folder(self.folder)
        if snapshot(criteria(now.tender), now.bids) != snapshot(criteria(self.seen.tender), self.seen.bids):
            raise BidproofError("The result has changed since this page was loaded. Look at it again first.")
        return now

    @contextmanager
    def _deciding(self, kind: DecisionKind) -> Iterator[store.Log]:
        self.person.require(kind)
        with store.writing(self.folder) as log:
            yield log

    def _decide(self, kind: DecisionKind, bid: str, target: str, value: Any, reason: str, ground: str = "") -> Decision:
        last_seen = max((each.decision.number for each in self.seen.decisions), default=0)
        with self._deciding(kind) as log:
            decision = self._decision(kind, self._remember(log, bid), target, value, checks.reason(reason), ground)
            for other in log.history().decisions:
                if other.number > last_seen and subject(other) == subject(decision):
                    raise BidproofError(f"{other.who} decided this a moment ago. Look at their decision first.")
            return log.append(decision)

    def _decision(
        self, kind: DecisionKind, bid_id: str, target: str, value: Any, reason: str = "", ground: str = ""
    ) -> Decision:
        return Decision(
            kind=kind,
            bid_id=bid_id,
            target=target,
            value=value,
            rested_on=ground,
            reason=reason.strip(),
            who=self.person.name.strip(),
            verified=self.person.verified,
            when=datetime.now(UTC).replace(microsecond=0),
        )

    def _remember(self, log: store.Log, name: str) -> str:
        """Record what the bid's folder is called and holds, and return the bid's id."""
        hashes = {each: hashes_of(originals(path)) for each, path in bid_paths(self.folder).items()}
        checks.one_of(name, hashes, "bid")
        bid_id = bid_ids(hashes, log.history().bids)[name]
        log.remember(store.KnownBid(bid_id, name, hashes[name]))
        return bid_id
