"""Precision and recall at each minimum confidence, as a table and a plot, and calibration.

Usage: python benchmarks/confidence.py PACK GOLD.norm PLOT.svg
"""

import sys
from pathlib import Path

from corpora import print_heading, print_row

from lexicon_builder.scoring import Score
from lexicon_builder.sources.labels import read_norm
from stream_norm import Normalizer

STEPS = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98]
BANDS = [(0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01)]


def plot(scores):
    def x(recall):
        return round(60 + (recall - 20) * 7)

    def y(precision):
        return round(260 - (precision - 80) * 12)

    def label(left, top, text):
        return f'<text x="{left}" y="{top}" text-anchor="middle">{text}</text>'

    points = {step: (x(scores[step].recall), y(scores[step].precision)) for step in STEPS}
    line = " ".join(f"{left},{top}" for left, top in points.values())
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="520" height="310" font-size="12"'
        ' font-family="sans-serif"><rect width="520" height="310" fill="white"/>',
        *[
            f'<path d="M60 {y(p)}H480" stroke="#ddd"/>{label(44, y(p) + 4, p)}'
            for p in range(80, 101, 5)
        ],
        *[label(x(recall), 278, recall) for recall in range(20, 81, 10)],
        label(270, 300, "recall, %"),
        f'<g transform="rotate(-90)">{label(-140, 18, "precision, %")}</g>',
        f'<polyline points="{line}" fill="none" stroke="#1f5fa8" stroke-width="2"/>',
        *[
            f'<circle cx="{left}" cy="{top}" r="3" fill="#1f5fa8"/>'
            for left, top in points.values()
        ],
        *[label(left + 14, top - 7, step) for step, (left, top) in points.items()],
        "</svg>\n",
    ]
    return "\n".join(parts)


def main(folder, gold, image):
    pack, posts = Normalizer.load(pack=folder).pack, read_norm(Path(gold))
    scores = {
        step: Score().add(Normalizer(pack, min_confidence=step).normalize_tokens, posts)
        for step in STEPS
    }
    scores[1.01] = Score()
    print_heading("Minimum confidence", "ERR", "Precision", "Recall")
    for step in STEPS:
        score = scores[step]
        print_row(str(step), score.error_reduction, score.precision, score.recall)
    print_heading("Confidence", "Edits", "Right, %")
    for low, high in BANDS:
        made, right = scores[low].made - scores[high].made, scores[low].right - scores[high].right
        print_row(f"{low} to {min(high, 1)}", made, 100 * right / made)
    Path(image).write_text(plot(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
