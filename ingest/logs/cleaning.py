"""Take off what terminals, launchers and log collectors add to a tool's own output."""

import re

_COLOUR = re.compile(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,20}[A-Za-z]|\(B)")
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"
_ADDED = re.compile(
    r"(?:(?:\[[\w,.:@-]{1,60}\]){1,2}<std(?:out|err)>:"  # mpirun --tag-output
    rf"|\[?\d{{4}}-\d\d-\d\d[T ]{_CLOCK}\]?:?(?: |$)|\[{_CLOCK}\]"
    r"|\[pod/[\w./-]{1,200}\]|>(?= )) ?"
)
# srun --label and pdsh start each line with its task or host.
_SPEAKER = re.compile(r"((?=[\w.-]{0,62}\d)[\w.-]{1,63}):(?: |$)")


def clean_lines(lines: list[str]) -> list[tuple[int, str]]:
    """Each line with its index, single-spaced. The lines of several hosts are sorted apart, host by host."""
    cleaned = []
    for index, line in enumerate(lines):
        line = " ".join(_COLOUR.sub("", line).split())
        start = 0
        while added := _ADDED.match(line, start):
            start = added.end()
        cleaned.append((index, line[start:]))
    speakers = [_SPEAKER.match(line) for _, line in cleaned]
    if sum(map(bool, speakers)) < max(3, sum(bool(line) for _, line in cleaned) / 2):
        return cleaned
    spoken: dict[str, list[tuple[int, str]]] = {}
    for (index, line), speaker in zip(cleaned, speakers, strict=True):
        spoken.setdefault(speaker[1] if speaker else "", []).append((index, line[speaker.end() if speaker else 0 :]))
    return [line for group in spoken.values() for line in group]
