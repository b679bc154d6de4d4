"""Fit the ranker's weights to labelled sets, and measure each set with weights that were fitted without it."""

import argparse
import json
import sys
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path

import numpy as np

from cadau.errors import Refused
from cadau.llm import Endpoint, embed
from skills.recall.fit import examples_of, fit
from skills.recall.labelled import load_sets, measure
from skills.recall.weights import FILE, shipped

COLUMNS = "turn accuracy, precision, five skills, requests for absent skills spared"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m skills.recall.refit", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="holds one folder for each set")
    parser.add_argument("--embeddings", nargs=2, metavar=("URL", "MODEL"), help="fit the weights that use vectors")
    parser.add_argument("--write", action="store_true", help=f"replace the weights in {FILE.name}")
    options = parser.parse_args(arguments)
    meaning = bool(options.embeddings)
    kind = "meaning" if meaning else "words"
    url, model = options.embeddings or ("", "")
    server = partial(embed, Endpoint(model, url), seconds=300) if meaning else None

    folders = [load_sets(folder, server) for folder in options.folders]
    examples = {id(one): examples_of(one, meaning=meaning) for sets in folders for one in sets}
    fitted = fit([example for group in examples.values() for example in group])
    print(f"Fitted on all sets | on the others alone. Each: {COLUMNS}.")
    for sets in folders:
        rows = {}
        for one in sets:
            others = [example for key, group in examples.items() if key != id(one) for example in group]
            tried = [fitted, fit(others)] if others else [fitted]
            rows[one.name] = [astuple(measure(one, shipped() | {kind: each}, meaning=meaning)) for each in tried]
        for name, row in (rows | {"mean": np.mean(list(rows.values()), axis=0)}).items():
            print(f"{name:16}", " | ".join(" ".join(f"{figure:5.1f}" for figure in part) for part in row), flush=True)
    text = json.dumps({name: asdict(each) for name, each in (shipped() | {kind: fitted}).items()}, indent=2)
    if options.write:
        FILE.write_text(text + "\n")
    else:
        print(text)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Refused as refusal:
        sys.exit(str(refusal))
