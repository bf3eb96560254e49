"""The few things about a cell's style that change what a person reads in it."""

import colorsys
from xml.etree.ElementTree import Element

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from ingest.formats.display import Style, hides_everything
from ingest.formats.omissions import HIDDEN, INVISIBLE, SMALLEST_POINTS, STRUCK, WHITE, Colour, colour, invisible
from ingest.formats.package import is_on

# The formats that a file names by number only. Which currency these show depends on the reader's computer, so
# openpyxl's dollar sign is taken out. It lacks the East Asian dates.
NUMBERED_FORMATS = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((5, 6, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),
}
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6")
_BLACK = (0, 0, 0)


def theme_colours(theme: Element) -> dict[str, Colour | None]:
    found = {
        slot.tag: colour(slot[0].get("lastClr") or slot[0].get("val"))
        for slot in theme.iterfind("themeElements/clrScheme/*")
        if len(slot)
    }
    return {"lt1": WHITE, "dk1": _BLACK, **found}


def read_styles(root: Element, theme: Element) -> list[Style]:
    """By the index that cells give. An index that points nowhere, as in many exports, means the plain style."""
    codes = {str(number): code for number, code in NUMBERED_FORMATS.items()}
    codes |= {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in root.iterfind("numFmts/numFmt")}
    fonts = {str(index): font for index, font in enumerate(root.iterfind("fonts/*"))}
    fills = {str(index): fill for index, fill in enumerate(root.iterfind("fills/*"))}
    scheme = theme_colours(theme)
    palette = {str(index): colour(rgb) for index, rgb in enumerate(COLOR_INDEX[:64])}
    palette |= {str(index): colour(entry.get("rgb")) for index, entry in enumerate(root.iter("rgbColor"))}

    def resolve(element: Element | None) -> Colour | None:
        if element is None:
            return None
        if (slot := element.get("theme", "")).isdecimal():
            base = scheme.get(_THEME_ORDER[int(slot)]) if int(slot) < len(_THEME_ORDER) else None
        else:
            base = colour(element.get("rgb")) or palette.get(element.get("indexed", ""))
        return base and _tinted(base, float(element.get("tint", 0)))

    styles = []
    for entry in root.iterfind("cellXfs/xf"):
        font, fill = fonts.get(entry.get("fontId", "0"), Element("font")), fills.get(entry.get("fillId", "0"))
        code = codes.get(entry.get("numFmtId", "0"), "General")
        pattern = Element("patternFill") if fill is None else fill.find("patternFill")
        kind = "gradient" if pattern is None else pattern.get("patternType", "none")
        paper = resolve(pattern.find("fgColor")) if pattern is not None and kind == "solid" else None
        tiny = any(0 < float(size.get("val") or 0) < SMALLEST_POINTS for size in font.iterfind("sz"))
        concealed = STRUCK if is_on(font, "strike") else HIDDEN if tiny or hides_everything(code) else ""
        if invisible(resolve(font.find("color")), WHITE if kind == "none" else paper):
            concealed = INVISIBLE
        filled = kind != "none" and not invisible(paper, WHITE)
        styles.append(Style("General" if hides_everything(code) else code, is_on(font, "b"), concealed, filled))
    return styles


def _tinted(base: Colour, tint: float) -> Colour:
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in base))
    light = light * (1 + tint) if tint < 0 else light + (1 - light) * tint
    red, green, blue = (round(part * 255) for part in colorsys.hls_to_rgb(hue, light, saturation))
    return red, green, blue
