"""A small SVG picture on a clear background, in tones that show on light and dark pages."""

from collections.abc import Iterable
from xml.etree import ElementTree

INK = "#737b85"
BLUE = "#2f81e0"
ORANGE = "#d4691a"
# Fills for cells, and the text on them.
TINTS = ["#a9cdf5", "#f7c99b", "#b3e0b8", "#d9c2f0", "#f3e38f", "#f5b8c4"]
ON_TINT = "#1f2328"
# The least share of the floor for each fill of a heat map.
HEAT = [(0.9, "#6fb0f2"), (0.8, "#a9cdf5"), (0.7, "#dce9f7"), (0.55, "#fbe6cf"), (0.4, "#f7c99b"), (0, "#f0a160")]


def widest(labels: Iterable[str]) -> float:
    """Room for the longest label, also in a wide font that stands in for Helvetica."""
    return 7.6 * max(map(len, labels))


class Picture:
    def __init__(self, title: str, width: int, height: int) -> None:
        size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        style = {"font-family": "Helvetica, Arial, sans-serif", "font-size": "13", "fill": INK}
        self.root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **style})
        self.add("title").text = title

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, written)

    def text(self, x: float, y: float, words: str, anchor: str = "start", **style: str | float) -> None:
        """One line, whose middle is at the height y."""
        anchored = {} if anchor == "start" else {"text_anchor": anchor}
        self.add("text", x=x, y=y + 4.5, **anchored, **style).text = words

    def heading(self, x: float, y: float, words: str, anchor: str = "start") -> None:
        self.text(x, y, words, anchor, font_weight="bold")

    def box(self, x: float, y: float, width: float, height: float, fill: str, **style: str | float) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **style)

    def line(self, x1: float, y1: float, x2: float, y2: float, **style: str | float) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=INK, **style)

    def source(self) -> str:
        ElementTree.indent(self.root, space="")
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"
