"""gpu-burn.

`failed_tests` counts the GPUs that were faulty or whose process died. `passed` is absent for a run that stops before
its verdict with no error. Conditions: `gpu_count`, `duration_s`, `errors`, `max_temperature_c` and `complete`.
"""

from collections.abc import Iterator

from ingest.logs.scanning import Metrics, Run, count, figure, has, pattern

SIGNS = ("proc'd", "proc’d", "GPUs:")

_VERDICT = r"Tested (INT) GPUs:((?: GPU INT: (?:OK|FAULTY))++)"
_PROGRESS = r"errors: ((?:-?INT ?(?:\((?:WARNING|DIED)!\))? ?-? ?){1,64}+)temps:((?: ?-{0,2} ?INT C){0,64})"


def runs(text: str) -> Iterator[Run]:
    start = 0
    for verdict in pattern(_VERDICT).finditer(text):
        metrics = _progress(text[start : verdict.start()])
        failed = max(verdict[2].count("FAULTY"), int(metrics["failed_tests"] or 0))
        complete = verdict[2].count("GPU") >= int(verdict[1])
        metrics |= {"gpu_count": int(verdict[1]), "failed_tests": failed, "complete": complete}
        yield Run(verdict.start(), metrics | {"passed": False if failed else complete or None})
        start = verdict.end()
    rest = text[start:]
    if has("proc['’]d:", rest) and (lines := list(pattern(_PROGRESS).finditer(rest))):
        metrics = _progress(rest)
        passed = False if metrics["failed_tests"] or "No clients are alive" in rest else None
        # Only the part that the log shows was burnt.
        done = (figure(r"(?<![\d.])(NUM)% proc", rest) or 0) / 100
        metrics["duration_s"] = float(metrics["duration_s"] or 0) * done or None
        yield Run(start + lines[-1].start(), metrics | {"passed": passed, "complete": False})


def _progress(part: str) -> Metrics:
    lines = pattern(_PROGRESS).findall(part)
    states = [pattern(r"(INT) ?(\(\w+!\))?").findall(errors) for errors, _ in lines]
    asked = count(r"Burning for (INT) seconds", part) or count(
        r"gpu[_-]burn(?: -\w{1,3}(?: INT%?(?= ))?){0,6} (INT)\s", part
    )
    return {
        "failed_tests": len(
            {gpu for state in states for gpu, (errors, flag) in enumerate(state) if flag or int(errors)}
        ),
        "gpu_count": len(states[-1]) if states else None,
        "errors": max((sum(int(errors) for errors, _ in state) for state in states), default=None),
        "duration_s": asked,
        "max_temperature_c": max((int(t) for _, temps in lines for t in pattern("INT").findall(temps)), default=None),
    }
