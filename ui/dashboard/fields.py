"""Inputs for the keys of `tender.yaml` and for facts, made from their declarations."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, get_origin

import pandas as pd
import streamlit as st
from pydantic import BaseModel

from domain.facts import SPELLINGS, FactKey, Value
from domain.settings import Setting, settings
from domain.tender import Tender
from ui.dashboard import forms, show

COLUMNS = 3
DAYS = {"min_value": date(2000, 1, 1), "max_value": date(2100, 1, 1)}
WORDS = SPELLINGS | {
    "lora": "LoRA",
    "qlora": "QLoRA",
    "dcgm": "DCGM diagnostics",
    "nccl": "NCCL all-reduce",
    "gpu": "GPU",
    "gpu-server": "GPU server",
    "weighted": "Weighted score of quality and price",
    "purchase": "Evaluated price",
    "lifetime": "Lifetime cost",
}


def in_words(choice: object) -> str:
    return WORDS.get(str(choice)) or str(choice).replace("-", " ").capitalize()


def with_unit(title: str, unit: str) -> str:
    return f"{title} ({unit})" if unit else title


def section(
    declared: Mapping[str, Setting], values: Mapping[str, Any], tender: Tender, *within: object
) -> dict[str, Any]:
    """Figures first, then ticks, then the sections within. Returns what was entered, nested like the file."""
    entered: dict[str, Any] = {}
    single = [each for each in declared.values() if not (each.section or each.entries)]
    for group in ([each for each in single if each.type is not bool], [each for each in single if each.type is bool]):
        for first in range(0, len(group), COLUMNS):
            for column, setting in zip(st.columns(COLUMNS), group[first : first + COLUMNS], strict=False):
                with column:
                    value = values.get(setting.name, setting.default)
                    entered[setting.name] = _input(setting, value, tender, forms.key(*within, setting.name, value))
    for name, setting in declared.items():
        if setting.section:
            entered[name] = _inner(setting, setting.section, values.get(name), tender, *within, name)
        elif setting.entries:
            show.view("parts.subheading", setting.title, setting.help)
            entered[name] = grid(setting.entries, values.get(name) or (), tender, *within, name)
    return entered


def _inner(
    setting: Setting, model: type[BaseModel], values: Mapping[str, Any] | None, tender: Tender, *within: object
) -> dict[str, Any] | None:
    """A section that may be left out is off while its required keys are blank or, if it has none, until ticked."""
    required = [name for name, each in settings(model).items() if each.required]
    is_optional = setting.default is None
    with st.container(border=True):
        show.view("parts.subheading", setting.title, setting.help)
        is_on = True
        if is_optional and not required:
            is_on = st.checkbox("Add this to a bid's price", values is not None, key=forms.key(*within, values))
        entered = section(settings(model), values or {}, tender, *within)
    if is_optional and required:
        is_on = any(entered[name] for name in required)
    elif is_optional and values is None:
        # A figure that was typed in must not be lost for want of the tick.
        is_on |= any(entered[name] for name, each in settings(model).items() if each.default is None)
    return entered if is_on else None


def _input(setting: Setting, value: Any, tender: Tender, key: str) -> Any:
    label, hint = with_unit(setting.title, setting.unit), setting.help or None
    blank = "Not set" if setting.default is None else str(setting.default)
    if setting.type is bool:
        return st.checkbox(label, value, key=key, help=hint)
    if get_origin(setting.type) is tuple:
        return st.multiselect(label, setting.choices, value, in_words, key=key, help=hint, placeholder="Not set")
    if setting.choices:
        return st.selectbox(label, setting.choices, setting.choices.index(value), in_words, key=key, help=hint)
    if setting.name == "model":
        models = _models(tender, [value])
        chosen = st.multiselect(label, models, value, key=key, help=hint, max_selections=1, placeholder=blank)
        return next(iter(chosen), None)
    if setting.type is date:
        return _clearable(st.date_input, label, value, key, help=hint, format="YYYY-MM-DD", **DAYS)
    if setting.type in (int, float):
        return number(label, value, key, is_whole=setting.type is int, help=hint, placeholder=blank)
    if setting.type is Decimal:
        label = with_unit(setting.title, f"{tender.currency} {setting.unit}".strip())
        value = None if value is None else f"{value:,f}"
    return st.text_input(label, value or "", key=key, help=hint, placeholder=blank)


def _models(tender: Tender, in_use: Sequence[str | None]) -> list[str]:
    return sorted({*tender.parts.models, *filter(None, in_use)})


def _clearable(widget: Any, label: str, value: Any, key: str, **options: Any) -> Any:
    """Streamlit lets a box be emptied only if it began empty, so the value goes in by way of the state."""
    st.session_state.setdefault(key, value)
    return widget(label, value=None, key=key, **options)


def number(label: str, value: Any, key: str, is_whole: bool = False, **options: Any) -> Any:
    value = None if value is None else int(value) if is_whole else float(value)
    steps = {"step": 1} if is_whole else {"step": 0.1, "format": "%g"}
    return _clearable(st.number_input, label, value, key, **steps, **options)


def grid(
    model: type[BaseModel], rows: Sequence[Mapping[str, Any]], tender: Tender, *within: object
) -> list[dict[str, Any]]:
    """A list of entries, to which rows can be added."""
    columns: dict[str, Any] = {}
    for name, setting in settings(model).items():
        label, options = with_unit(setting.title, setting.unit), {"help": setting.help, "default": setting.default}
        choices = _models(tender, [row[name] for row in rows]) if name == "model" else setting.choices
        if choices:
            columns[name] = st.column_config.SelectboxColumn(label, options=choices, **options)
        else:
            kind = st.column_config.NumberColumn if setting.type in (int, float) else st.column_config.TextColumn
            columns[name] = kind(label, **options)
    kinds = {name: "float" if each.type in (int, float) else "object" for name, each in settings(model).items()}
    table = pd.DataFrame(list(rows), columns=list(columns)).astype(kinds)
    return records(
        st.data_editor(table, column_config=columns, num_rows="dynamic", hide_index=True, key=forms.key(*within, rows))
    )


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A grid's rows, with None for a blank."""
    return [
        {str(name): None if pd.isna(cell) else cell for name, cell in row.items()} for row in table.to_dict("records")
    ]


def fact(spec: FactKey, value: Value | None, key: str) -> Any:
    """Money and countries come back as typed."""
    label, hint = with_unit(spec.label, spec.unit), spec.help or None
    if spec.type in ("count", "number"):
        return number(label, value, key, is_whole=spec.type == "count", help=hint)
    if spec.type == "date":
        return _clearable(st.date_input, label, value, key, help=hint, format="YYYY-MM-DD", **DAYS)
    if spec.type in ("choice", "flag"):
        options: Sequence[object] = spec.choices or (True, False)
        words = in_words if spec.choices else lambda each: "Yes" if each else "No"
        return st.selectbox(
            label, options, options.index(value) if value in options else None, words, key=key, help=hint
        )
    text = ", ".join(value) if isinstance(value, tuple) else f"{value:,f}" if isinstance(value, Decimal) else value
    return st.text_input(label, str(text or ""), key=key, help=hint)
