"""The data of a map of each corpus's best model: which words, in which groups, and where."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from notevec.config.figures import MapContent
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.language import stop_words
from notevec.corpus.terms import given_terms
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.embedding.storage import load_model
from notevec.evaluate.labels import corpus_title
from notevec.evaluate.lookup import Lookup
from notevec.evaluate.prepare import clean_terms
from notevec.evaluate.projection import MEASURES, project
from notevec.files import read_lines
from notevec.layout import Layout
from notevec.tables import read_table, write_table

_FACTS = ["corpus", "model", "label", "projection", "grouping", "left_out", "reason", *MEASURES]  # in the first row
COLUMNS = ["word", "x", "y", "group", "marked", "zoom", "near", "pair", *_FACTS]
FEWEST_WORDS = 6


def _choose_words(
    lookup: Lookup, content: MapContent, corpus_folder: Path
) -> tuple[pd.DataFrame, NDArray[np.float32], int]:
    """The words with their categories and lines, their vectors, and how many chosen terms are left out."""
    cleaner = Cleaner.load(corpus_folder / "cleaning.json")
    by_category = defaultdict(list)
    for entry in given_terms(content.terms):
        by_category[entry.category].append(entry.term)
    marked = [*content.neighbours_of, *content.zoom, *(term for pair in content.pairs for term in pair)]
    chosen = list(dict.fromkeys([*marked, *(term for terms in by_category.values() for term in terms)]))
    cleaned = dict(zip(chosen, clean_terms(chosen, corpus_folder), strict=True)) if chosen else {}
    usable = ~np.isnan(lookup.vectors(list(cleaned.values()))[:, 0])
    word_of = {term: PHRASE_JOINER.join(cleaned[term]) for term, ok in zip(chosen, usable, strict=True) if ok}
    terms = {word: cleaned[term] for term, word in word_of.items()}

    near = {
        word_of[term]: [word for word, _ in lookup.neighbours(cleaned[term], content.neighbours)]
        for term in content.neighbours_of
        if term in word_of
    }
    others = [word for words in near.values() for word in words]
    if not content.terms:
        dull = stop_words(cleaner.settings.language, required=False)
        frequent = (lookup.embedding.words[row] for row in lookup.rows)
        others += islice((word for word in frequent if len(word) > 2 and word.lower() not in dull), content.words)
    terms = terms | {word: [word] for word in others if word not in terms}

    partners = defaultdict(list)
    for source, target in content.pairs:
        if source in word_of and target in word_of:
            partners[word_of[source]].append(word_of[target])
    categories = cleaner.categories | {
        word_of[term]: name for name, own in by_category.items() for term in own if name and term in word_of
    }
    bold, enlarged = ({word_of.get(term) for term in group} for group in (marked, content.zoom))
    rows = [
        (
            word,
            categories.get(word, ""),
            word in bold,
            word in enlarged,
            " ".join(near.get(word, ())),
            " ".join(partners[word]),
        )
        for word in terms
    ]
    table = pd.DataFrame(rows, columns=["word", "group", "marked", "zoom", "near", "pair"])
    return table, lookup.vectors(list(terms.values())), len(chosen) - len(word_of)


def named_groups(words: Sequence[str], vectors: NDArray[np.float32], count: int) -> list[str]:
    """Each word's k-means group, named by the two words nearest its centre. The first 5,000 words make the groups."""
    with warnings.catch_warnings(action="ignore"):
        means = KMeans(min(count, len(words) // 2), n_init=5, random_state=0).fit(vectors[:5_000].astype(np.float64))
    closest = np.argsort(means.transform(vectors[:5_000].astype(np.float64)).min(axis=1).round(6), kind="stable")
    names = {
        group: ", ".join(words[at] for at in closest[means.labels_[closest] == group][:2])
        for group in set(means.labels_)
    }
    return [names[group] for group in means.predict(vectors.astype(np.float64))]


def _map(lookup: Lookup, method: str, content: MapContent, corpus_folder: Path) -> pd.DataFrame:
    table, vectors, left_out = _choose_words(lookup, content, corpus_folder)
    return _placed(table.assign(left_out=left_out, grouping="the category"), vectors, lookup, method, content.groups)


def _placed(
    table: pd.DataFrame, vectors: NDArray[np.float32], lookup: Lookup, method: str, groups: int
) -> pd.DataFrame:
    if len(table) < FEWEST_WORDS or vectors.shape[1] < 2:
        limit = " that may be shared" * (lookup.allowed is not None)
        return pd.DataFrame({"reason": [f"it takes two dimensions and {FEWEST_WORDS} words{limit}"]})
    if table["group"].any():
        table["group"] = table["group"].replace("", "other")
    else:
        table["group"] = named_groups(table["word"].tolist(), vectors, groups)
        table["grouping"] = "k-means groups in the full space, each named by its two most central words"
    if method == "lda" and not 3 <= table["group"].nunique() <= len(table) // 2:
        return pd.DataFrame({"reason": ["LDA takes at least three groups, with two words each"]})
    points, measures = project(method, vectors, table["group"].to_numpy())
    return table.assign(x=points[:, 0], y=points[:, 1], **measures)


def _with_facts(table: pd.DataFrame, method: str, facts: dict[str, str]) -> pd.DataFrame:
    table = table.assign(**facts, projection=method).reindex(columns=COLUMNS)
    table[_FACTS] = table[_FACTS].head(1)
    return table


def chosen_words_map(
    lookup: Lookup, chosen: pd.DataFrame, others: int, method: str, grouping: str, facts: dict[str, str]
) -> pd.DataFrame:
    """The data of a map of some words, each with its `group` and whether it is `marked`, among the most frequent."""
    frequent = pd.DataFrame(
        {"word": [lookup.embedding.words[row] for row in lookup.rows[:others]], "group": "", "marked": False}
    )
    table = pd.concat([chosen[["word", "group", "marked"]], frequent]).drop_duplicates("word", ignore_index=True)
    table = table.assign(zoom=False, left_out=0, grouping=grouping)
    return _with_facts(
        _placed(table, lookup.vectors([[word] for word in table["word"]]), lookup, method, 8), method, facts
    )


def write_maps(
    *,
    layout: Layout,
    method: str,
    content: MapContent,
    seed: int,
    maps: Sequence[tuple[str, Path | None, Path]],
) -> None:
    """`maps` gives each one's corpus, the list of words that it may show, and its file."""
    board = read_table(layout.table("leaderboard"))
    for corpus, shareable, output in maps:
        best: dict[Any, Any] = board[board["corpus"] == corpus].iloc[0].to_dict()
        if best["status"] == "failed":
            table = pd.DataFrame({"reason": ["every model failed"]})
        else:
            allowed = frozenset(read_lines(shareable)) if shareable else None
            lookup = Lookup(load_model(layout.model(best["model"], seed)), allowed)
            table = _map(lookup, method, content, layout.corpus(corpus))
        title = corpus_title(corpus, synthetic=best["synthetic"])
        write_table(
            output, _with_facts(table, method, {"corpus": title, "model": best["model"], "label": best["label"]})
        )
