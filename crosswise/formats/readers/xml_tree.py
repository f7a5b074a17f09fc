"""An XML document as a tree that knows where each thing was written, so that tags can be put between."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple
from xml.parsers import expat

from crosswise.base.errors import CrosswiseError

SPACE = " \t\r\n"
_GLYPH = "〓"  # the printers' stand-in, for a <g> with no text
_DEEPEST = 200
_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!\[CDATA\[(.*?)(\]\]>|\Z)", re.DOTALL)
_DECLARED = re.compile(r"""\A(<\?xml\s[^>]*?encoding\s*=\s*["'])(?!(?i:utf-8))[\w.-]+""")
_TAG = re.compile(r"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")


class Text(NamedTuple):
    text: str
    start: int
    end: int
    reference: bool  # written as &…; and so not to be divided


@dataclass(slots=True)
class Element:
    prefix: str
    name: str
    attributes: dict[str, str]
    start: int
    children: list[Element | Text] = field(default_factory=list)
    end: int = 0
    mixed: bool = False  # it has text of its own
    holds_text: bool = False

    def text(self) -> str:
        """All its text, without whitespace."""
        parts = (child.text if isinstance(child, Text) else child.text() for child in self.children)
        return "".join("".join(parts).split()) or _GLYPH * (self.name == "g")


def normalise(document: str) -> str:
    """The same document, declared as UTF-8 and without CDATA sections, in which no tag can be put."""
    if "<![CDATA[" in document:
        document = _CDATA.sub(lambda found: escape(found[1], False) if found[2] else found[0], document)
    return _DECLARED.sub(r"\1UTF-8", document)


class _Builder:
    def __init__(self, document: str, name: str) -> None:
        self.document, self.name, self.data = document, name, document.encode("utf-8", "surrogatepass")
        self.open = [Element("", "", {}, 0)]
        self._bytes = self._characters = 0
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.SkippedEntityHandler = lambda name, parameter: None if parameter else self._text(f"&{name};")
        parser.EntityDeclHandler = self._entity

    def refusal(self, cause: str) -> CrosswiseError:
        return CrosswiseError(f"{self.name}: line {self.parser.CurrentLineNumber}: {cause}")

    def _position(self) -> int:
        index = self.parser.CurrentByteIndex
        self._characters += len(self.data[self._bytes : index].decode())
        self._bytes = index
        return self._characters

    def _entity(self, name: str, *_: Any) -> None:
        raise self.refusal(f"the entity {name} is declared, but none is expanded; write out its text instead")

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        if len(self.open) > _DEEPEST:
            raise self.refusal(f"elements are nested more than {_DEEPEST} deep; are end tags misplaced?")
        prefix, colon, name = qualified.rpartition(":")
        element = Element(prefix + colon, name, attributes, self._position(), holds_text=name == "g")
        self.open[-1].children.append(element)
        self.open.append(element)

    def _end(self, _: str) -> None:
        element = self.open.pop()
        self.open[-1].holds_text |= element.holds_text
        if element.name == "g":  # the only end that is needed
            element.end = _TAG.match(self.document, element.start).end()  # type: ignore[union-attr]
            if self.document[element.end - 2] != "/":
                element.end = self.document.index(">", self._position()) + 1

    def _text(self, text: str) -> None:
        parent, start = self.open[-1], self._position()
        reference = self.document[start] == "&"
        end = self.document.index(";", start) + 1 if reference else start + len(text)
        parent.children.append(Text(text, start, end, reference))
        if text.strip(SPACE):
            parent.mixed = parent.holds_text = True


def parse(document: str, name: str) -> Element:
    """The root. Expat fetches nothing unless it is given a way to, and it is given none."""
    builder = _Builder(document, name)
    try:
        builder.parser.Parse(builder.data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise builder.refusal(f"not well-formed XML ({cause}); repair it, or pass --input text") from None
    return next(child for child in builder.open[0].children if isinstance(child, Element))
