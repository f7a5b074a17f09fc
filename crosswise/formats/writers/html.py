"""The self-contained page of `--format html`."""

from collections.abc import Iterator, Sequence
from html import escape

from crosswise.base.eras import CHINESE_NAMES, ERAS
from crosswise.formats.words import Run, Words

_LEGEND = "".join(
    f'<li class="{era}"><span>{chinese} {era}</span></li>'
    for era, chinese in zip(ERAS, CHINESE_NAMES, strict=True)
)

HEAD = f"""<!DOCTYPE html>
<html lang="zh">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>crosswise</title>
<style>
body {{ max-width: 44em; margin: 0 auto; padding: 0 1em 2em; color: #1c1c1c; background: #fff;
  font: 1.2rem/2.1 "Noto Serif CJK SC", "Songti SC", serif; }}
.legend {{ position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0 .6em; margin: 0;
  padding: .5em 0; list-style: none; font: .9rem/2 sans-serif; background: #fff;
  border-bottom: 1px solid #ddd; }}
p {{ margin: .7em 0; min-height: .5em; white-space: pre-wrap; overflow-wrap: anywhere; }}
[class] > span {{ display: inline-block; margin: 0 .12em; padding: 0 .14em; line-height: 1.5;
  border-radius: .2em .2em 0 0; background: var(--tint); border-bottom: var(--line); }}
.ancient {{ --tint: #fbe0d5; --line: 2px solid #c4500f; }}
.middle {{ --tint: #fbf0c4; --line: 2px dashed #9c7a00; }}
.near-ancient {{ --tint: #d7f0e3; --line: 2px dotted #00805c; }}
.modern {{ --tint: #deebf8; --line: 2px solid #deebf8; }}
</style>
</head>
<body>
<ul class="legend" aria-label="Legend">{_LEGEND}</ul>
<main>
"""
FOOT = "</main>\n</body>\n</html>\n"


def _paragraph(runs: Sequence[Run], openings: Iterator[str]) -> str:
    parts = ["<p>"]
    for span, tokens in runs:
        parts.append(f'<span class="{span.era}" title="{span.era}, confidence {span.confidence:.0%}">')
        parts += [token if token.isspace() else f"{next(openings)}{escape(token)}</span>" for token in tokens]
        parts.append("</span>")
    return "".join(parts) + "</p>\n"


def write(words: Words) -> bytes:
    titles = words.labels(lambda tag: f" {escape(tag)}", " {:.0%}".format)
    openings = (f'<span title="{title[1:]}">' if title else "<span>" for title in titles)
    return "".join(_paragraph(runs, openings) for runs in words.runs()).encode()
