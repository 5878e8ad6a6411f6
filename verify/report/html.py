"""report.html: one file, with no scripts and nothing to download."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from verify.report.check_records import CheckReport
from verify.report.pages import Plot, fill
from verify.report.records import RunReport

# The library leaves characters as references inside its text, to be written out unescaped.
_REFERENCE = re.compile(r"&amp;(#x[0-9A-Fa-f]+;)")
_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "width", "accent"}
_BREAKS = re.compile(r"\\quad\b| (?=[+-] |\\implies)")


def mathml(latex: str) -> Markup:
    """A formula as a run of MathML pieces, between which a narrow page can break the line."""
    try:
        return Markup("<wbr>").join(map(_typeset, _pieces(latex)))
    except Exception:  # the library's errors have no common base; the source still says it all
        return Markup("<code>{}</code>").format(latex)


def _pieces(latex: str) -> list[str]:
    """Split at operators and wide spaces that lie outside every group."""
    pieces, start = [], 0
    for match in _BREAKS.finditer(latex):
        head = latex[start : match.start()]
        opened = len(re.findall(r"[{(]", head)) + head.count(r"\left")
        if head.strip() and opened == len(re.findall(r"[})]", head)) + head.count(r"\right"):
            pieces.append(head + match[0])
            start = match.end()
    pieces.append(latex[start:])
    return [pieces[0], *("{}" + piece for piece in pieces[1:])]


def _typeset(latex: str) -> Markup:
    tree = convert_to_element(latex)
    for element in tree.iter():
        element.attrib = {key: value for key, value in element.items() if key in _ATTRIBUTES}
        _adjust(element)
    tree.set("displaystyle", "true")
    return Markup(_REFERENCE.sub(r"&\1", tostring(tree, encoding="unicode")))


def _adjust(element: Element) -> None:
    """Restore TeX's spacing where the library's choice of element would lose it."""
    text = unescape(element.text or "")
    if text in ("⟺", "⟹"):
        element.tag = "mo"
    elif text in ("∞", "∂", "/", "…"):
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    elif text in ("log", "tanh") or (element.tag == "mo" and text in "()[]"):
        space = "0.12em" if text.isalpha() else "0"
        element.tag = "mo"
        element.attrib.update(lspace=space, rspace=space)
    elif element.tag == "msup" and unescape(element[1].text or "") in ("′", "″", "‴", "⁗"):
        element.tag = "mrow"  # a prime is raised already
    elif element.tag == "msub" and element[0].text in ("lim", "sup", "inf", "min"):
        element.tag = "munder"


def render(report: RunReport | CheckReport, plots: Sequence[Plot]) -> str:
    return fill("html", report, plots, {"math": mathml, "base64": _base64}, autoescape=True)


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
