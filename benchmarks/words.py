"""How well, and how quickly, handwriting is read.

    python benchmarks/words.py [--text-model FOLDER] [PART ...]

The parts are the functions in `PARTS`; all but `fit` run by default. The data has no writers set aside for
training, so its writers are split in two by a checksum of their names. Only the first half guided settings.
"""

import argparse
import gzip
import json
import re
import statistics
import subprocess
import tempfile
import time
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from sklearn.linear_model import LogisticRegression
from symspellpy.editdistance import DistanceAlgorithm, EditDistance

import sketchd
from common import SKETCHD, data_file, ink, print_table, run, write_ink
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.protocol import SURE_TEXT
from sketchd.text.folder import fetched_folder

edits = EditDistance(DistanceAlgorithm.LEVENSHTEIN).compare
BANDS = 0.0, 0.3, 0.6, 0.8, 0.9, 1.01  # of confidence
# Each of the first is one accent, and each of the second one letter, away from an English word.
ACCENTED = "café résumé rôle pâté marché côté über grün hätte schön años sí está té où élève à dès mère für"
FOREIGN = "nein ende eingabe danke oui fin debut entrer salida inicio gracias nombre nee klaar fine sortie"
ACCENTS = {  # as strokes, in heights of a small letter, from the middle of its top
    "\u0301": [[(-0.1, -0.3), (0.25, -0.7)]],
    "\u0300": [[(-0.25, -0.7), (0.1, -0.3)]],
    "\u0302": [[(-0.3, -0.3), (0, -0.65), (0.3, -0.3)]],
    "\u0303": [[(-0.4, -0.35), (-0.2, -0.55), (0.2, -0.35), (0.4, -0.55)]],
    "\u0308": [[(-0.22, -0.45), (-0.2, -0.35)], [(0.2, -0.45), (0.22, -0.35)]],
}


@dataclass(frozen=True, eq=False)
class Sample:
    writer: str
    text: str | None  # None for a doodle
    strokes: list[Stroke]

    @property
    def guided(self):
        return zlib.crc32(self.writer.encode()) % 2 == 0


@cache
def writing(kind):
    with gzip.open(data_file("writing/dev"), "rt") as lines:
        rows = zip(map(json.loads, lines), ink("writing/dev"), strict=True)
        return [
            Sample(row["writer"], plain_text(row["text"], kind), drawing.strokes)
            for row, drawing in rows
            if row["kind"] == kind
        ]


def plain_text(text, kind):
    """Formulas are in LaTeX. Only its grouping is dropped, so a fraction or a root is never right."""
    return re.sub(r"\\left|\\right|[\\{}]", "", text) if kind == "formula" else text


@cache
def flowchart_labels():
    samples = []
    for path in sorted(data_file("flowcharts/dev").with_name("dev-inkml").glob("*.inkml")):
        root, [drawing] = ElementTree.parse(path).getroot(), sketchd.read(path)
        strokes = dict(zip((e.get("id") for e in root.iterfind(".//{*}trace")), drawing.strokes, strict=True))
        texts = {
            e.get("{http://www.w3.org/XML/1998/namespace}id"): e.text for e in root.iterfind(".//{*}text")
        }
        for group in root.iterfind(".//{*}traceGroup/{*}traceGroup"):
            link = group.find("{*}annotationXML")
            if link is not None and (text := texts.get(link.get("href"))):
                held = [strokes[view.get("traceDataRef")] for view in group.iterfind("{*}traceView")]
                samples.append(Sample(path.name.partition("_")[0], text, held))
    return samples


@cache
def doodles():
    return [Sample(str(i), None, each.strokes) for i, each in enumerate(ink("open/quickdraw")[::28])]


def spelt(words):
    """Synthetic words, put together from each UJI writer's letters, with accents added."""
    with gzip.open(data_file("open/uji"), "rt") as lines:
        rows = zip(map(json.loads, lines), ink("open/uji"), strict=True)
        letters = {(row["writer"], row["word"]): [each.xy for each in drawn.strokes] for row, drawn in rows}
    writers = sorted({writer for writer, _ in letters})
    return [Sample(writer, word, put_together(word, writer, letters)) for writer in writers for word in words]


def put_together(word, writer, letters):
    strokes, left = [], 0.0
    for character in word:
        letter, *accents = unicodedata.normalize("NFD", character)
        drawn = letters[writer, letter]
        if letter == "i" and accents:
            drawn = [max(drawn, key=lambda xy: np.ptp(xy[:, 1]))]  # without its dot
        top = -1.8 if letter in "bdfhkl" else -1.5 if letter in "tij" and len(drawn) > 1 else -1
        foot = 0.8 if letter in "gjpqy" else 0
        points = np.concatenate(drawn)
        scale = (foot - top) / np.ptp(points[:, 1])
        strokes += [(xy - points.min(axis=0)) * scale + (left, top) for xy in drawn]
        width = np.ptp(points[:, 0]) * scale
        strokes += [np.add(xy, (left + width / 2, top)) for accent in accents for xy in ACCENTS[accent]]
        left += width + 0.2
    return [Stroke(xy) for xy in strokes]


def bare(text):
    return "".join(text.lower().split())


def is_right(sample, text):
    return sample.text is not None and bare(text) == bare(sample.text)


@cache
def read(model, sample):
    transcript = model.read([stroke.xy for stroke in sample.strokes])
    return (transcript.text, transcript.confidence) if transcript else ("", 0.0)


def figures(samples, results):
    """The count; the shares that are exact, sure, and right among the sure; and the character errors."""
    right = np.array([is_right(sample, text) for sample, (text, _) in zip(samples, results, strict=True)])
    sure = np.array([confidence >= SURE_TEXT for _, confidence in results])
    pairs = [
        (" ".join(text.split()), " ".join(sample.text.split()))
        for sample, (text, _) in zip(samples, results, strict=True)
        if sample.text
    ]
    errors = sum(edits(text, truth, 10_000) for text, truth in pairs)
    error_share = errors / sum(len(truth) for _, truth in pairs) if pairs else ""
    return len(samples), right.mean(), sure.mean(), right[sure].mean() if sure.any() else "", error_share


HEADER = "Ink", "Blocks", "Exact", "Sure", "Right when sure", "Character errors"


def accuracy(model, _folder):
    def row(name, samples):
        return name, *figures(samples, [read(model, sample) for sample in samples])

    def rows():
        for name, samples in ("words", writing("word")), ("flowcharts' labels", flowchart_labels()):
            yield row(name, samples)
            yield row("- writers who guided", [sample for sample in samples if sample.guided])
            yield row("- the others", [sample for sample in samples if not sample.guided])
        yield row("lines", writing("line"))
        yield row("prose", writing("prose"))
        yield row("- the others", [sample for sample in writing("prose") if not sample.guided])
        yield row("formulas", writing("formula"))
        yield row("doodles", doodles())

    print_table("Each block given whole", HEADER, rows())
    others = [each for each in everything() if not each.guided]
    right = np.array([is_right(sample, read(model, sample)[0]) for sample in others])
    confidences = np.array([read(model, sample)[1] for sample in others])
    bands = [(low, (low <= confidences) & (confidences < high)) for low, high in pairwise(BANDS)]
    print_table(
        "Calibration, on the writers who guided nothing",
        ("Confidence from", "Blocks", "Mean confidence", "Right"),
        [(low, band.sum(), confidences[band].mean(), right[band].mean()) for low, band in bands],
    )


def everything():
    return [*writing("word"), *writing("line"), *writing("formula"), *flowchart_labels(), *doodles()]


def languages(model, _folder):
    sets = {"with accents": spelt(ACCENTED.split()), "without": spelt(FOREIGN.split())}
    rows = ((name, *figures(each, [read(model, sample) for sample in each])) for name, each in sets.items())
    print_table("Synthetic words of other languages", HEADER, rows)


def command(_model, folder):
    """Here the ink must first be found to be handwriting, and may be split over several symbols."""
    rows = []
    for kind in "word", "prose":
        samples = writing(kind)
        with tempfile.TemporaryDirectory() as scratch:
            path = write_ink(Path(scratch, "ink.ndjson"), (Drawing(each.strokes) for each in samples))
            output = subprocess.check_output([*SKETCHD, "recognize", "--json", "--text-model", folder, path])
        found = [
            [each for each in json.loads(line)["symbols"] if "text" in each] for line in output.splitlines()
        ]
        results = [
            (
                " ".join(each["text"] for each in texts),
                min((each["text_confidence"] for each in texts), default=0),
            )
            for texts in found
        ]
        rows.append((kind, *figures(samples, results), np.mean([len(texts) == 1 for texts in found])))
    print_table("Through `sketchd recognize`", (*HEADER, "One text symbol"), rows)


def speed(model, folder):
    def cpu_ms(work, samples):
        times = []
        for sample in samples:
            start = time.process_time()
            work(sample.strokes)
            times.append(1000 * (time.process_time() - start))
        return statistics.mean(times)

    rows = []
    for kind, count in ("word", 60), ("line", 30), ("prose", 10):
        samples = writing(kind)[:count]
        reading = cpu_ms(lambda strokes: sketchd.transcribe(strokes, model), samples)
        finding = cpu_ms(sketchd.recognize, samples)
        each = reading / statistics.mean(len(sample.text) for sample in samples)
        rows.append((kind, f"{reading:.0f}", f"{each:.1f}", f"{reading / finding:.1f}"))
    print_table(
        "CPU time to read", ("Ink", "ms a block", "ms a character", "Times that of `recognize`"), rows
    )
    with tempfile.TemporaryDirectory() as scratch:
        path = write_ink(Path(scratch, "ink.ndjson"), [Drawing(writing("prose")[0].strokes)])
        runs = [(name, *run(*SKETCHD, "recognize", "--text-model", name, path)) for name in ("none", folder)]
    rows = [(name, f"{seconds:.1f}", f"{1024 * peak[1]:.0f}") for name, seconds, peak in runs]
    print_table("`sketchd recognize` on a page of prose", ("--text-model", "Seconds", "Peak MB"), rows)


def fit(model, _folder):
    """The weights in text/decoding.py, from the blocks of one line by the writers who guide."""
    features, right = [], []
    for sample in everything():
        lines = model.read_lines([stroke.xy for stroke in sample.strokes]) if sample.guided else []
        if len(lines) == 1 and (line := lines[0]):
            features.append((line.log_odds, line.listed))
            right.append(is_right(sample, line.text))
    fitted = LogisticRegression(C=np.inf).fit(features, right)
    print("log odds, listed, bias:", *fitted.coef_[0].round(2), *fitted.intercept_.round(2))


PARTS = {part.__name__: part for part in (accuracy, languages, command, speed, fit)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text-model", type=Path, default=fetched_folder())
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS)[:-1])
    arguments = parser.parse_args()
    text_model = sketchd.load_text_model(arguments.text_model)
    for name in arguments.parts:
        PARTS[name](text_model, arguments.text_model)
