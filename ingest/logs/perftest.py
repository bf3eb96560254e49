"""perftest: ib_write_bw, ib_read_lat and their kin.

`bandwidth_gbit_s` is the best average of any message size; the tool's "MB/sec" is MiB/s. `latency_us` is the lowest
typical latency. Conditions: `max_message_bytes` and `bidirectional` (the figure adds both directions).
"""

from collections.abc import Iterator

from ingest.logs.scanning import (
    GB,
    MIB,
    Metrics,
    Run,
    has,
    json_objects,
    mapping,
    pattern,
    sections,
    times,
    whole,
    word,
)

SIGNS = ("#bytes", "BW_average")

_BANDWIDTH = r"(?<![\w.:])(INT) INT (?:INT\.INT|-?nan|inf) (INT\.INT)(?![\d.])"
_TIMED_LATENCY = r"(?<![\w.:])(INT) INT (INT\.INT) INT\.INT"
_LATENCY = r"(?<![\w.:])(INT) INT INT\.INT INT\.INT (INT\.INT)"


def runs(text: str) -> Iterator[Run]:
    for at, report in json_objects(text):
        results = mapping(report.get("results"))
        # The JSON report names no unit. The message rate, in millions a second, settles it.
        if (
            "BW_average" in results
            and (rate := times(results.get("MsgRate")))
            and (size := whole(results.get("MsgSize")))
        ):
            yield Run(at, {"bandwidth_gbit_s": rate * size * 8 / 1000, "max_message_bytes": size})
    head = ""
    previous: Metrics = {}
    for offset, part in sections(r"#bytes #iterations", text):
        unit = word(r"BW average ?\[(\w{2,3})/sec\]", part[:200])
        latency = _LATENCY if "t_typical" in part[:200] else _TIMED_LATENCY if "t_avg" in part[:200] else None
        source = _BANDWIDTH if unit else latency
        if source and (rows := list(pattern(source).finditer(part))):
            best = (max if unit else min)(rows, key=lambda row: float(row[2]))
            scale = 1 if unit in (None, "Gb") else MIB * 8 / GB
            metrics: Metrics = {
                "bandwidth_gbit_s" if unit else "latency_us": float(best[2]) * scale,
                "max_message_bytes": max(int(row[1]) for row in rows),
                "bidirectional": has("Bidirectional", head) if "Test" in head else None,
            }
            # The client and the server print the same result.
            if metrics != previous:
                yield Run(offset + best.start(), metrics)
            previous = metrics
        head = part
