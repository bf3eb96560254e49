"""The rules in words, for `bidproof explain` and the reference page."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from domain.assumptions import Allowance, Allowances, Assumptions
from domain.tender import Tender
from rules.rule import Rule
from rules.words import capitalised, figure, listed


def _field(key: str) -> FieldInfo:
    model: type[BaseModel] = Tender
    *sections, name = key.split(".")
    for section in sections:
        annotation = model.model_fields[section].annotation
        model = next(each for each in (annotation, *get_args(annotation)) if hasattr(each, "model_fields"))  # type: ignore[assignment]
    return model.model_fields[name]


def _default(field: FieldInfo) -> str:
    unit = field.json_schema_extra.get("unit", "") if isinstance(field.json_schema_extra, dict) else ""
    if isinstance(field.default, tuple):
        return ", ".join(field.default)
    if isinstance(field.default, bool):
        return str(field.default).lower()
    return f"{field.default:g} {unit}".strip() if isinstance(field.default, int | float) else ""


def _keys(keys: Iterable[str], joint: str, mark: str) -> str:
    described = ((key, _default(_field(key))) for key in keys)
    return listed(
        (f"{mark}{key}{mark}" + (f" ({value})" if value not in ("", "false") else "") for key, value in described),
        joint,
    )


def _severity(rule: Rule, mark: str) -> str:
    if rule.severity or not rule.requirement:
        return f"{capitalised(rule.severity or 'advisory')}."
    keys = listed((f"{mark}{key}{mark}" for key in rule.requirement), "or")
    return f"Blocking where the tender sets {keys}; otherwise {'not applicable' if rule.core else 'advisory'}."


def _rows(rule: Rule, mark: str) -> Iterator[tuple[str, str]]:
    never, _, rest = rule.fails_when.partition("never: ")
    yield ("Fails when", f"{never}.") if never else ("Never fails", f"{rest}.")
    yield "Why", rule.why
    yield "Severity", f"{_severity(rule, mark)} {capitalised(rule.envelope)} envelope."
    if rule.settings:
        yield "Also reads", f"{_keys(rule.settings, 'and', mark)}."
    yield "Remedy", rule.remedy
    if rule.question:
        yield "Question", rule.question


def explanation(rule: Rule) -> str:
    return "\n".join([f"{rule.name}: {rule.title}", "", *(f"{label}: {text}" for label, text in _rows(rule, ""))])


def page(introduction: str, rules: Sequence[Rule]) -> str:
    """The whole of `docs/rules.md`."""
    lines = [introduction.rstrip()]
    for topic in dict.fromkeys(rule.topic for rule in rules):
        lines += ["", f"## {topic}"]
        for rule in (rule for rule in rules if rule.topic == topic):
            lines += ["", f"### `{rule.name}`: {rule.title}", ""]
            lines += [f"- **{label}:** {text}" for label, text in _rows(rule, "`")]
    lines += ["", "## Assumptions", "", "Set any of these under `assumptions` in `tender.yaml`.", ""]
    lines += ["| key | meaning | default |", "|---|---|---|"]
    for name, field in Assumptions.model_fields.items():
        if name != "allowances":
            lines.append(f"| `{name}` | {f'{field.title}. {field.description}'.strip()} | {_default(field)} |")
    lines += ["", "Allowances for one device with no figures, under `assumptions.allowances`:", ""]
    lines += [f"| key | device | {' | '.join(f'`{name}`' for name in Allowance.model_fields)} |", "|---" * 6 + "|"]
    for name, field in Allowances.model_fields.items():
        lines.append(f"| `{name}` | {field.title} | {' | '.join(figure(value) for _, value in field.default)} |")
    return "\n".join(lines) + "\n"
