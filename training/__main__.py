"""`python -m training` rewrites ingest/prose/data/weights.json."""

import json
from pathlib import Path

from training.fit import PASSAGES, PROPOSALS, WRITTEN_WEIGHT, examples, fit, written
from training.generate import generated

WEIGHTS = Path(__file__).parent.parent / "ingest" / "prose" / "data" / "weights.json"


def main() -> None:
    every = [example for passage in generated() for example in examples(passage)]
    for passage in written(sorted(PASSAGES.glob("*.jsonl"))):
        every += examples(passage, WRITTEN_WEIGHT)
    for proposal in written(sorted(PROPOSALS.glob("*.jsonl"))):
        every += examples(proposal, WRITTEN_WEIGHT, "proposal.md")
    text = json.dumps(fit(every), separators=(",", ":"), sort_keys=True)
    WEIGHTS.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8", newline="\n")
    print(f"{len(every):,} examples; wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
