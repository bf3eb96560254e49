"""Whether a document makes an offer at all. A request for proposals or an article commits nobody."""

from collections import Counter
from collections.abc import Sequence

from ingest.prose.sentence import Sentence

SHORTEST_ARTICLE = 20  # sentences
MOST_JUDGED = 100  # from the start, and as many again from the rest
TITLE_SENTENCES = 3


def is_an_offer(sentences: Sequence[Sentence]) -> bool:
    """A short text, or one with no voice at all, is taken for the bidder's."""
    step = max(len(sentences) // MOST_JUDGED, 1)
    sample = (*sentences[:MOST_JUDGED], *sentences[MOST_JUDGED::step])
    judged = [each for each in sample if each.owner != "buyer"]
    voices = Counter(name for sentence in judged for name in {cue.name for cue in sentence.cues("voice")})
    bidder = voices["bidder"] + sum(sentence.owner == "bidder" and sentence.form == "cell" for sentence in judged)
    # A bid's cover names the request too, so the title alone decides nothing.
    buyer = voices["buyer"] + 2 * any(each.has("voice", "request") for each in sentences[:TITLE_SENTENCES])
    if buyer >= 3 and buyer > 4 * bidder:
        return False
    return not (len(judged) >= SHORTEST_ARTICLE and voices["adviser"] >= 3 and voices["adviser"] > 4 * bidder)
