"""The model card. Like results/, it holds nothing from the notes."""

from collections.abc import Iterator
from typing import Any

from notevec.api.model import Model
from notevec.api.study import Finished
from notevec.config.base import listed
from notevec.fingerprint import library_version
from notevec.report.markup import TextTable, as_markdown
from notevec.report.tables import coverage, interval

_PRIVATE_SETTINGS = ("terms", "stop_words", "headings", "negations")  # paths, and the user's own words


def _data(study: Finished, corpus: str) -> Iterator[str]:
    if not corpus:
        yield "Ready-made vectors, trained elsewhere. Their own licence applies."
        return
    facts, last = study.index["corpora"][corpus], study.table("corpus").query("corpus == @corpus").iloc[-1]
    status = "public" if facts["public"] else "not public"
    yield f"The corpus `{facts['title']}` ({status})."
    yield f"Cleaning left {last['tokens']:,} tokens in {last['notes']:,} notes."
    yield from (f"Source: {credit}." for credit in facts["credits"])


def _settings(model: Model) -> TextTable:
    cleaning: dict[str, Any] = model.description["cleaning"]["settings"]
    shown = {f"clean.{name}": bool(value) if name in _PRIVATE_SETTINGS else value for name, value in cleaning.items()}
    values = model.description["parameters"] | {
        "seed": model.description.get("seed"),
        "geometry": model.embedding.geometry,
    }
    rows = [
        [name, ", ".join(map(str, listed(value)))]
        for name, value in (values | shown).items()
        if value not in (None, [], "")
    ]
    return TextTable("Clean your own text in the same way before looking words up.", ["Setting", "Value"], rows)


def _scores(study: Finished, name: str) -> TextTable:
    rows = [
        [row["benchmark"], row["metric"], interval(row, "value"), coverage(row)]
        for row in study.headline_scores(name).to_dict("records")
    ]
    caption = "Over all seeds, on the items that the model covered before any word was left out."
    return TextTable(caption, ["Benchmark", "Metric", "Value (95% interval)", "Items used"], rows)


def model_card(study: Finished, model: Model, summary: str) -> str:
    facts = study.models[model.name]
    limits = [
        "Vectors can leak. notevec does not de-identify notes: a name can pass its checks, and the geometry shows "
        "which words occurred together. Have the word list reviewed before you share it.",
        "Near words occur in like contexts. They need not mean the same: opposites are often neighbours.",
        "The vectors carry the habits and biases of their corpus, and have not been validated for clinical decisions.",
        *["Compare these vectors by Poincaré distance, and not by cosine."] * (model.embedding.geometry == "poincare"),
    ]
    parts = [
        f"# {model.name}",
        f"{facts['label']}, from the study `{study.index['name']}`; exported by notevec {library_version('notevec')}. "
        f"{summary}",
        "## Data",
        " ".join(_data(study, facts["corpus"])),
        "## Settings",
        as_markdown(_settings(model)).strip(),
        "## Scores",
        as_markdown(_scores(study, model.name)).strip(),
        "## Limits",
        "\n".join(f"- {limit}" for limit in limits),
    ]
    return "\n\n".join(parts) + "\n"
