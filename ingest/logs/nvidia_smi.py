"""nvidia-smi: the table, `-L`, `-q` (text and XML), `topo -m`, `dmon` and CSV queries.

`gpu_count` is for one server, and MIG instances and processes do not add to it. `gpu_model`, `gpu_memory_gb` (binary,
as GPUs are sold), `power_limit_w` and `driver` are given where the output shows them.
"""

import re
from collections.abc import Iterator

from ingest.logs.scanning import KIB, Metrics, Run, figure, has, pattern, sections, times, word

SIGNS = (
    "NVIDIA-SMI",
    "nvidia-smi",
    "UUID: GPU-",
    "Attached GPUs",
    "attached_gpus",
    "GPU0",
    "MiB",
    "gtemp",
    ".gpu",
    "pci.",
    "uuid",
    "driver_v",
    "power.",
)

_BUS = r"[0-9A-Fa-f]{4,8}:[0-9A-Fa-f]{2}:[0-9A-Fa-f]{2}\.\d"
_TABLE_ROW = rf"(?<![\w.:/-])(\d{{1,2}}) ([A-Z][^|\n]{{1,40}}?) (?:(?:On|Off|TCC|WDDM|MCDM|N/A) ?\|?|\|) ?{_BUS}"
_LISTED = r"GPU (INT): ([^\n(]{1,60})\(UUID: GPU-"
_BARE_ROW = r"(?m)^(\d{1,2}), ((?:NVIDIA|Tesla)\b[^,\n]{1,50}),[^\n]{0,400}?(?:\d MiB|GPU-[0-9a-f]{8})"
_FIELD = (
    r"(?:memory|utilization|temperature|power|clocks|pci|pcie|ecc)\.[\w.]{1,60}|driver_version|pstate|vbios_version"
)


def runs(text: str) -> Iterator[Run]:
    for offset, part in sections(r"NVIDIA-SMI \d", text):
        for rows in _servers(list(pattern(_TABLE_ROW).finditer(part))) if has(r"\dMi?B", part) else ():
            shown = part[rows[0].start() : rows[-1].end() + 200]
            metrics: Metrics = {
                "gpu_count": len(rows),
                "gpu_model": rows[0][2].strip(". "),
                "gpu_memory_gb": figure(r"W ?\|? ?INTMiB / (INT)MiB", shown, 1 / KIB),
                "power_limit_w": figure(r"W / (INT)W", shown),
                "driver": word(r"Driver Version: ([\d.]{3,20})", part[:300]),
            }
            yield Run(offset + rows[0].start(), metrics)
    # gpu-burn starts by printing this list.
    for rows in _servers(list(pattern(_LISTED).finditer(text))) if "proc'd" not in text else ():
        yield Run(rows[0].start(), {"gpu_count": len(rows), "gpu_model": rows[0][2].strip()})
    for rows in _servers(
        list(pattern(r"\bGPU(INT)(?: (?:NV\d{1,2}|SYS|NODE|PHB|PXB|PIX|SOC)){0,64} X\s").finditer(text))
    ):
        yield Run(rows[0].start(), {"gpu_count": int(rows[-1][1]) + 1})
    if monitor := pattern(r"# gpu pwr g?temp").search(text):
        numbers = pattern(r"(?m)^(\d{1,2}) INT INT [\d-]").findall(text, monitor.end())
        yield Run(monitor.start(), {"gpu_count": len(set(numbers)) or None})
    yield from _queries(text)
    yield from list(_csv_queries(text)) or _bare_queries(text)


def _bare_queries(text: str) -> Iterator[Run]:
    """Rows of a query that start with the GPU's number and name, with neither header nor command."""
    for rows in _servers(list(pattern(_BARE_ROW).finditer(text))):
        if [int(row[1]) for row in rows] == list(range(len(rows))):
            yield Run(rows[0].start(), {"gpu_count": len(rows), "gpu_model": rows[0][2]})


def _servers(rows: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    """The numbering starts again for each server, or each time that the command is run."""
    servers: list[list[re.Match[str]]] = []
    for row in rows:
        if not servers or int(row[1]) <= int(servers[-1][-1][1]):
            servers.append([])
        servers[-1].append(row)
    return servers


def _queries(text: str) -> Iterator[Run]:
    start = r"(?:Attached GPUs ?: ?|<attached_gpus>)(INT)"
    for offset, part in sections(start, text):
        if attached := pattern(start).match(part):
            metrics: Metrics = {
                "gpu_count": int(attached[1]),
                "gpu_model": word(r"(?:Product Name ?: |<product_name>)([^\n<:]{1,60})", part),
                "gpu_memory_gb": figure(
                    r"(?:FB Memory Usage Total ?: |<fb_memory_usage> ?<total>)(INT) MiB", part, 1 / KIB
                ),
            }
            yield Run(offset, metrics)


def _csv_queries(text: str) -> Iterator[Run]:
    """A query's rows are recognised by its field names, or with `noheader` by the command above them."""
    header = (
        r"--query-gpu[=\s]([\w.,]{1,4000})"
        rf"|(?m:^)(?=.{{0,4000}}?(?:{_FIELD}|\buuid))([a-z_][\w.\[\]%/,\x20]{{5,4000}}+)\n"
    )
    end = 0
    for found in pattern(header).finditer(text):
        names = [name.split("[")[0].strip().removeprefix("gpu_") for name in (found[1] or found[2]).split(",")]
        body = pattern(r".*+\n((?:.++\n?){1,10000}+)").match(text, found.end() - 1) if found.start() >= end else None
        if not body or (found[2] and not (has(_FIELD, found[2]) and len(names) > 1) and names[-2:] != ["name", "uuid"]):
            continue
        end = body.end()
        cells = [[cell.strip() for cell in line.split(",")] for line in body[1].splitlines()]
        rows = [
            dict(zip(names, row, strict=True)) for row in cells if len(row) == len(names) and has(r"\d", "".join(row))
        ]
        identity = next((name for name in ("index", "uuid", "pci.bus_id", "bus_id", "serial") if name in names), None)
        if rows:
            # Without an identity, the rows of a repeated query cannot be told from further GPUs.
            unnamed = None if "timestamp" in names or len(rows) > 16 else len(rows)
            metrics: Metrics = {
                "gpu_count": len({row[identity] for row in rows}) if identity else unnamed,
                "gpu_model": rows[0].get("name"),
                "gpu_memory_gb": times(rows[0].get("memory.total", "").removesuffix(" MiB"), 1 / KIB),
            }
            yield Run(body.start(1), metrics)
