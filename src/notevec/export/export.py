"""`notevec export`: a model and its card, without the words that a private corpus should keep to itself."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from notevec.api.model import Model
from notevec.api.study import Finished
from notevec.corpus.language import stop_words
from notevec.corpus.words import is_mask
from notevec.embedding.storage import save_subwords
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.export.card import model_card
from notevec.export.formats import FORMATS
from notevec.export.names import probable_names
from notevec.files import read_lines, write_text
from notevec.tables import write_table

RARE, NAME = "too few patients", "probable name"
_BETWEEN_PARTS = re.compile(r"[\W_]+")


def left_out(study: Finished, model: Model) -> dict[str, str]:
    """The words that stay behind, each with the reason."""
    layout, corpus = study.layout, study.models[model.name]["corpus"]
    if not corpus:
        raise UserError(
            f"nobody knows how many patients stand behind the words of {model.name}; give the reference `public: "
            "true`, or add --all-words"
        )
    folder = layout.corpus(corpus)
    patients = dict(zip(read_lines(folder / "words.txt"), np.load(folder / "patients.npy").tolist(), strict=True))
    allowed, written = (
        set(read_lines(layout.shareable(corpus))),
        sorted(probable_names(layout.notes(study.index["corpora"][corpus]["source"]))),
    )
    # A lemma or a respelling of a name is still that name.
    names = {*written, *(word.lower() for words in model.clean(written) for word in words)}
    # A title can end a sentence, so a function word may follow it.
    names -= {word.lower() for word in allowed} | stop_words(
        model.description["cleaning"]["settings"]["language"], required=False
    )
    reasons = {}
    for word in model.words:
        if patients.get(word, 0) < study.index["min_patients"]:
            reasons[word] = RARE
        elif (
            word not in allowed
            and not is_mask(word)
            and not names.isdisjoint([word.lower(), *_BETWEEN_PARTS.split(word.lower())])
        ):
            reasons[word] = NAME
    return reasons


def export(
    study: Finished, name: str | None, seed: int | None, formats: Sequence[str], folder: Path | None, *, all_words: bool
) -> str:
    """Return what was done, for the user to read."""
    model = study.open(name, seed)
    folder, facts = folder or Path("export", model.name), study.models[model.name]
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is not empty, and an earlier export may hold other words; remove it, or use -o")
    is_public = (
        study.index["corpora"][facts["corpus"]]["public"]
        if facts["corpus"]
        else model.name in study.index["public_references"]
    )
    is_whole = is_public or all_words
    reasons = {} if is_whole else left_out(study, model)
    rows = [row for row, word in enumerate(model.words) if word not in reasons]
    if not rows:
        raise UserError(f"no word of {model.name} may be shared; the corpus has too few patients")
    # Only `clean: none` can leave white space in a word, and it would break the formats.
    words = [re.sub(r"\s", "_", model.words[row]) for row in rows]
    kept = Embedding(words, model.vectors[rows] if reasons else model.vectors)

    summary, where = f"It has {len(rows):,} words of {kept.vectors.shape[1]} dimensions.", ""
    if not is_whole:
        counts, listed = Counter(reasons.values()), study.layout.work / "export" / f"{model.name}-left-out.csv"
        write_table(listed, pd.DataFrame(reasons.items(), columns=["word", "reason"]))
        summary += (
            f" Left out: {counts[RARE]:,} words of fewer than {study.index['min_patients']} patients, and "
            f"{counts[NAME]:,} probable names{', and the subword table' * bool(model.embedding.subwords)}."
        )
        where = (
            f" They are listed in {listed}; add those that are safe to privacy.approved_words, and run the study again."
        )
    elif not is_public:
        summary += " No word was left out, so it is as sensitive as the notes."
    folder.mkdir(0o777 if is_public or not all_words else 0o700, parents=True, exist_ok=True)
    for kind in formats:
        FORMATS[kind](kept, folder)
    if is_whole and model.embedding.subwords:
        save_subwords(folder, model.embedding.subwords)
    write_text(folder / "README.md", model_card(study, model, summary))
    return f"Exported {model.name} to {folder}. {summary}{where}"
