"""Whether a document makes an offer at all. A request for proposals or an article commits nobody."""

from collections import Counter
from collections.abc import Sequence

from ingest.prose.sentence import Sentence

SHORTEST_ARTICLE = 20  # sentences
MOST_JUDGED = 200


def is_an_offer(sentences: Sequence[Sentence], priced: bool) -> bool:
    """A short text, or one with no voice at all, is taken for the bidder's."""
    if priced:
        return True
    step = max(len(sentences) // MOST_JUDGED, 1)
    judged = [each for each in (*sentences[:100], *sentences[100::step]) if each.owner != "buyer"]
    voices = Counter(name for sentence in judged for name in {cue.name for cue in sentence.cues("voice")})
    bidder = voices["bidder"] + sum(sentence.owner == "bidder" and sentence.form == "cell" for sentence in judged)
    if voices["buyer"] >= 3 and voices["buyer"] > 4 * bidder:
        return False
    return not (len(judged) >= SHORTEST_ARTICLE and voices["adviser"] >= 3 and voices["adviser"] > 6 * bidder)
