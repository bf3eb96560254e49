"""Which folder is which bid, so that decisions follow a bid when its folder is renamed."""

from collections.abc import Mapping, Sequence
from itertools import count

from bidproof.store import KnownBid
from domain.base import digest


def bid_ids(folders: Mapping[str, frozenset[str]], known: Sequence[KnownBid]) -> dict[str, str]:
    """The id of each folder, given the hashes of its files. Mostly the same files count for more than the same name."""
    pairs = [(_resemblance(name, hashes, bid), name, bid.id) for name, hashes in folders.items() for bid in known]
    ids: dict[str, str] = {}
    for resemblance, name, bid_id in sorted(pairs, reverse=True):
        if any(resemblance) and name not in ids and bid_id not in ids.values():
            ids[name] = bid_id
    taken = {bid.id for bid in known}
    for name in folders.keys() - ids.keys():
        ids[name] = next(fresh for attempt in count() if (fresh := digest("bid", name, attempt)) not in taken)
    return ids


def _resemblance(name: str, hashes: frozenset[str], bid: KnownBid) -> tuple[bool, bool]:
    return 2 * len(hashes & bid.hashes) > len(bid.hashes), name == bid.name
