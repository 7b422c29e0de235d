"""The stages of screening and classification."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from notevec.config.documents import Classification, Screening
from notevec.evaluate.labels import model_labels
from notevec.pipeline.job import Job
from notevec.pipeline.stage import SectionPlan, Stage

_BASELINES = {"majority": "the majority class", "shuffled": "TF-IDF, labels shuffled", "tfidf": "TF-IDF"}
_BASELINES |= {"bow": "bag of words", "doc2vec": "Doc2Vec", "minilm": "all-MiniLM-L6-v2"}


def _encoder(section: SectionPlan, kind: str) -> list[Path]:
    return section.plan.inventory.datasets["minilm"].paths if kind == "minilm" else []


def screening(section: SectionPlan, settings: Screening) -> Iterator[Stage]:
    """Marks reach the ranking alone, so new ones encode and simulate nothing again."""
    layout, inventory = section.plan.layout, section.plan.inventory
    folder = layout.work / "records"
    records, examples, ranking = folder / "records.parquet", folder / "examples.parquet", folder / "ranking.json"
    arguments: dict[str, Any] = {"files": inventory.record_files, "label": settings.label, "output": records}
    job = Job("notevec.screening.records:read_records", arguments, [settings.label, inventory.of("records")])
    yield Stage("read_records", "Reading the records", job, [], [records, folder / "records.json"])
    arguments = {"records": records, "query": settings.query, "known": settings.known, "output": examples}
    job = Job("notevec.screening.features:write_examples", arguments, [arguments, inventory.of("known")])
    yield Stage("read_examples", "Reading the question and the known papers", job, [records], [examples])

    def features(representation: str) -> list[Path]:
        return [folder / "features" / f"{kind}.npz" for kind in representation.split("+")]

    for kind in settings.parts:
        arguments = {"kind": kind, "folder": folder, "encoder": _encoder(section, kind), "output": features(kind)[0]}
        job = Job("notevec.screening.features:represent_records", arguments, kind)
        yield Stage(
            f"represent_{kind}", f"Representing the records by {kind}", job, [records, examples], features(kind)
        )

    default = settings.compared[0]
    learning = {"folder": folder, "learner": settings.learner}
    arguments = {"folder": folder, "settings": settings, "marked": inventory.mark_files, "sheets": layout.sheets}
    job = Job("notevec.screening.ranking:rank_records", arguments, [default, settings.learner, inventory.of("marks")])
    yield Stage("rank_records", "Ranking the records", job, features(f"{default}+tfidf"), [ranking])
    for name in settings.compared if settings.label else ():
        section.inputs.append(folder / "simulations" / f"{name}.npz")
        arguments = learning | {"representation": name, "starts": settings.starts, "output": section.inputs[-1]}
        job = Job("notevec.screening.simulation:simulate", arguments)
        yield Stage(
            f"simulate_{name.replace('+', '_')}", f"Simulating {name}", job, features(name), section.inputs[-1:]
        )

    points = layout.figure("screening-map")
    arguments = {"layout": layout, "folder": folder, "representation": default, "method": settings.projection}
    job = Job("notevec.screening.maps:map_records", arguments)
    yield Stage("map_records", "Projecting the records", job, features(default), [points, folder / "map.csv"])
    section.inputs += [ranking, points]
    arguments = {"folder": folder, "compared": settings.compared, "simulated": bool(settings.label)}
    function, curves = "screening.simulation:write_screening_table", [layout.figure("screening-recall")]
    yield from section.stages("Summing up the screening", function, arguments, [], curves, [points])


def classification(section: SectionPlan, settings: Classification) -> Iterator[Stage]:
    """Each model's own job is the rule `classify_notes`."""
    plan, layout = section.plan, section.plan.layout
    corpus, folder = plan.study.corpora[section.corpus], layout.corpus(section.corpus)
    labelling = settings.model_copy(update={"baselines": [], "rank": True})
    arguments = {"folder": folder, "corpus": corpus, "settings": labelling, "output": layout.labelled}
    job = Job("notevec.classify.labels:label_notes", arguments, [folder, labelling, corpus.code_system])
    yield Stage("label_notes", "Labelling and splitting the notes", job, [folder / "tokens.npy"], [layout.labelled])

    def evaluation(model: str) -> str:
        """Whether its vectors have seen the text that it is tested on."""
        own = plan.study.corpora[plan.models[model].corpus] if model in plan.models else None
        is_same = own and (own.path, own.dataset, own.sql) == (corpus.path, corpus.dataset, corpus.sql)
        if own and is_same and not 0 < corpus.holdout <= own.holdout:
            return "transductive"
        return "holdout" if corpus.holdout else "cross_validated"

    labels = model_labels(plan.models) | {name: name for name in plan.references}
    entrants = {
        name: (
            plan.title(plan.models[name].corpus) if name in plan.models else "",
            labels[name],
            evaluation(name),
            layout.classified(name),
        )
        for name in plan.classifying
    }
    for kind in dict.fromkeys(["tfidf", "majority", "shuffled", *settings.baselines]):
        output = layout.labelled.parent / "baselines" / f"{kind}.npz"
        arguments = {"labelled": layout.labelled, "kind": kind, "encoder": _encoder(section, kind), "output": output}
        job = Job("notevec.classify.scoring:classify_with_baseline", arguments, kind)
        yield Stage(f"classify_by_{kind}", f"Classifying by {_BASELINES[kind]}", job, [layout.labelled], [output])
        is_transductive = kind == "doc2vec" and not corpus.holdout
        entrants[kind] = "", _BASELINES[kind], "transductive" if is_transductive else evaluation(""), output

    section.inputs += [layout.table("scores"), *(results for *_, results in entrants.values())]
    supervised = [name for name, model in plan.models.items() if model.settings.method == "supervised"]
    arguments = {"audience": section.audience(), "labelled": layout.labelled, "entrants": entrants}
    arguments["are_own_names"] = bool(settings.keywords) or settings.label == "specialty"
    arguments["supervised"] = {name: layout.model(name, plan.seeds[0]) for name in supervised}
    figures = [layout.figure(f"classification-{name}") for name in ("scores", "prediction", "table")]
    yield from section.stages("Summing up the classification", "classify.summary:summarise", arguments, [], figures)
