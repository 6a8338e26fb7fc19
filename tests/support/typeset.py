"""Reads the report's section "The system", and its MathML as a person would: by what is drawn."""

import html
import re
from xml.etree import ElementTree

# The sweep's runs are all unsupported, so a report is written with nothing compiled or drawn.
NO_RUNS = "[sweep]\nmethods = gsl-rkf45\ntolerance = 1e-3\nprecision = float\n"

SIGNS = {"−": "-", "\u2062": "*", "⋅": "*", "×": "*", "≤": "<=", "≥": ">=", "\u2061": "",
         "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "[": "float(", "]": ")", "=": " = "}


def section(folder):
    page = (folder / "report.html").read_text("utf-8")
    return re.search(r'<div class="system">.*?</ul>\n</div>\n', page, re.S).group()


def row(elements):
    return "".join(map(python, elements))


def python(element):
    """Python that groups as the drawing does. An <mrow> is not drawn, so it groups nothing."""
    tag, parts = element.tag, list(element)
    if tag == "mo":
        return SIGNS.get(element.text, element.text)
    if tag in ("mi", "mn", "mtext"):
        return element.text.replace("\u00a0", " ")
    if tag == "mfrac":
        return f"(({python(parts[0])})/({python(parts[1])}))"
    if tag == "msqrt":
        return f"sqrt({row(parts)})"
    if tag == "mover":
        return python(parts[0]) + {"˙": "_dot", "¨": "_ddot"}[parts[1].text]
    if tag in ("msub", "msubsup"):
        name = f"{python(parts[0])}_{python(parts[1]).replace(',', '_')}"
        return name + (f"**({python(parts[2])})" if tag == "msubsup" else "")
    if tag == "msup":
        # A bare fraction under an exponent would seem to raise only its numerator.
        assert parts[0].tag != "mfrac" and len(parts) == 2, ElementTree.tostring(element)
        return f"{python(parts[0])}**({python(parts[1])})"
    if parts and parts[0].text == "|":
        return f"abs({row(parts[1:-1])})"
    if parts and parts[0].text == "{":
        # Nothing closes the cases, so they take in whatever follows them.
        return "".join(f"({row(value)}) {row(when)} else " for value, when in parts[1]) + "tie"
    return row(parts)


def read(markup):
    """The <math> elements in some HTML, as one piece of Python."""
    return row(map(ElementTree.fromstring, re.findall("<math>.*?</math>", markup)))


def equations(markup):
    return [read(found) for found in re.findall('<div class="equation">(.*?)</div>', markup)]


def lines(markup):
    """The visible text, with a line for each row, item or paragraph."""
    markup = re.sub("<math>.*?</math>", lambda found: html.escape(read(found.group())), markup)
    markup = re.sub(r"</?(div|li|tr|p|h3|summary)\b[^>]*>", "\n", markup).replace("</th>", ": ")
    text = html.unescape(re.sub("<[^>]*>", "", markup)).replace("\u00a0", " ")
    return [line for line in text.splitlines() if line]
