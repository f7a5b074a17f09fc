"""Spots, styles and script as one file that needs no server."""

import base64
import hashlib
import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from crosswise.annotators.spots import Spot
from crosswise.base.eras import ERAS
from crosswise.formats.pieces import Passage, Piece
from crosswise.model.cells import route
from crosswise.segmenter import Segmenter


def _places(spots: Sequence[Spot], pieces: Iterable[Piece]) -> dict[int, str]:
    """By each spot's number, where a person would look it up."""
    by_piece, places = defaultdict(list), {}
    for number, spot in enumerate(spots):
        by_piece[spot.reading].append((number, spot.offset + spot.start))
    for at, piece in enumerate(pieces):
        for number, offset in by_piece.get(at, ()):
            place = None
            if isinstance(piece, Passage) and piece.layout:
                place = piece.layout.places[piece.layout.place_starts.searchsorted(offset, "right") - 1]
            elif isinstance(piece, Passage):
                place = "paragraph " + str(piece.first_line + piece.text.count("\n", 0, offset))
            places[number] = ", ".join(filter(None, [piece.source.name, place]))
    return places


def _storable(text: str) -> str:
    """As long as `text`, without what would break a line of UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", re.sub(r"\s", " ", text))


def review_page(spots: Sequence[Spot], pieces: Iterable[Piece], segmenter: Segmenter, model: str) -> bytes:
    """`pieces` are those that the spots were chosen from, and `model` is what `--init` should name."""
    config, places = segmenter.model.config, _places(spots, pieces)
    cells = dict(zip(ERAS, route(config, segmenter.standard), strict=True))
    shown = [
        {name: getattr(spot, name) for name in ("start", "end", "cuts", "fixed", "era", "alike")}
        | {"text": _storable(spot.text), "standard": config.standards[cells[spot.era].standard].name}
        for spot in spots
    ]
    output = [] if model == "default" else ["-o", f"{Path(model).resolve().name}-next"]
    data = {
        # Names the page's work in the browser's storage.
        "key": hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16],
        "command": shlex.join(
            ["crosswise", "train", "--init", model, "--corpus", "corrections.jsonl", *output]
        ),
        "spots": [own | {"place": places[number]} for number, own in enumerate(shown)],
    }
    frame, style, script = (
        (files(__package__) / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    page = Template(frame).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c"),
    )
    return page.encode("utf-8", "replace")
