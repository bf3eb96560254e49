"""The first reader: cue rules, chosen by the kind of figure."""

from collections.abc import Callable

from ingest.prose import counts, ratings, terms
from ingest.prose.figures import Figure
from ingest.prose.sentence import Reading, Sentence

_READERS: dict[str, Callable[[Sentence, Figure], Reading | None]] = {
    "duration": terms.duration,
    "place": terms.place,
    "money": terms.price,
    "power": ratings.power,
    "capacity": ratings.capacity,
    "rate": ratings.rate,
    "speed": counts.speed,
    "height": counts.physical,
    "weight": counts.physical,
    "temperature": counts.physical,
    "share": counts.physical,
}


def readings(sentence: Sentence, figure: Figure) -> list[Reading]:
    """What the figure would be, if it is the offer's."""
    if figure.kind == "count":
        return list(counts.count(sentence, figure))
    reading = _READERS[figure.kind](sentence, figure)
    return [reading] if reading else []
