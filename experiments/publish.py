"""Play every experiment, and keep a small answer to each in `results/`: a sentence, a figure and a table.

    python experiments/publish.py [--resume] [NAME...]

With names, only those experiments are played, and the index keeps its answers to the others.
Each full result folder, `results/NAME/`, is played afresh unless `--resume` is given. Git ignores those.
A comment at the top of an experiment's file is printed under its answer.
"""

import argparse
import itertools
import json
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path

from PIL import Image

import sim
from sim import games

EXPERIMENTS = Path(__file__).parent
RESULTS = EXPERIMENTS.parent / "results"
INTRODUCTION = """# Results

The current answer to each file in [`experiments/`](../experiments). `make results` writes this page.
`sim study experiments/NAME.toml` plays one of them, and puts all its tables, figures and page in `results/NAME/`.
A side's score is its wins plus half the draws, and intervals are 95%.
The findings hold for this model and its players, which each game's page describes.
"""
FIGURES = {"flames-defending-platoons": "scores", "flames-timeline": "timeline_2", "memoir44-landing": "units_lost_1"}
"""Where a study's first figure is not the one that answers the question."""


def publish(file: Path, resume: bool) -> tuple[str, str]:
    """An experiment's game, and its part of the index."""
    name, folder = file.stem, RESULTS / file.stem
    print(file.name, flush=True)
    if folder.exists() and not resume:
        shutil.rmtree(folder)
    document = sim.study(file, out=folder)._document
    manifest = json.loads((folder / "manifest.json").read_bytes())
    chart = next(chart for chart in document.charts if chart.name == FIGURES.get(name, chart.name))
    shutil.copyfile(folder / "summary.csv", RESULTS / f"{name}.csv")
    with Image.open(folder / f"{chart.name}.png") as figure:
        figure.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(RESULTS / f"{name}.png", optimize=True)
    players = next(note for note in document.notes if note.startswith("Players"))
    text = file.read_text("utf-8")
    comment = itertools.takewhile(lambda line: line.startswith("#"), text.splitlines())
    paragraphs = [
        f"### {tomllib.loads(text)['question']}",
        *(line.replace("_", r"\_") for line in document.headline.splitlines()),
        " ".join(line.lstrip("# ") for line in comment),
        f'<img src="{name}.png" alt="{chart.title}" width="560">',
        f"[Experiment](../experiments/{file.name}), [table]({name}.csv). {players} "
        f"Rules version {manifest['versions']['rules']}.",
    ]
    return manifest["game"], "\n\n".join(filter(None, paragraphs))


def published() -> dict[str, tuple[str, str]]:
    """What `publish` last gave for each experiment, read back from the index."""
    by_title, found = {games.find(game).title: game for game in games.names()}, {}
    for chapter in (RESULTS / "README.md").read_text("utf-8").split("\n## ")[1:]:
        title, *entries = chapter.split("\n### ")
        for entry in entries:
            name = entry.partition('<img src="')[2].partition('.png"')[0]
            found[name] = by_title[title.strip()], f"### {entry.strip()}"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="go on from the folders that are there")
    parser.add_argument("names", nargs="*", metavar="NAME", help="an experiment to play; the default is all")
    given, files = parser.parse_args(), sorted(EXPERIMENTS.glob("*.toml"))
    if unknown := set(given.names) - {file.stem for file in files}:
        parser.error(f"there is no experiment called {unknown.pop()}")
    kept = {name: answer for name, answer in published().items() if name not in given.names} if given.names else {}
    entries = defaultdict(list)
    for file in files:
        game, entry = kept.get(file.stem) or publish(file, given.resume)
        entries[game].append(entry)
    parts = [
        part for game in games.names() if entries[game] for part in (f"## {games.find(game).title}", *entries[game])
    ]
    (RESULTS / "README.md").write_text("\n\n".join([INTRODUCTION.strip(), *parts]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
