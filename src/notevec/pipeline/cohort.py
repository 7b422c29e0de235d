"""The stages of segments, timelines, topics, codes and phenotypes."""

from collections.abc import Iterator
from pathlib import Path

from notevec.config.cohort import Codes, Phenotypes, Segments, Timelines, Topics
from notevec.evaluate.labels import model_labels
from notevec.pipeline.job import Job
from notevec.pipeline.stage import SectionPlan, Stage

_SEGMENTATION = ("segmentation.json", "segmentation.npz", "cleaning.json")


def segments(section: SectionPlan, settings: Segments) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    folder, corpus = layout.work / "segments", plan.study.corpora[section.corpus]
    named = settings.model if isinstance(settings.model, dict) else {"": settings.model}
    needs_vectors = set(settings.representation) - {"tfidf", "bow"}
    arguments = {
        "settings": settings.model_copy(update={"assign": None}),
        "models": {name: section.choice(model) for name, model in named.items() if needs_vectors},
        "audience": section.audience(),
        "code_system": corpus.code_system,
        "folder": folder,
    }
    saved = [folder / name for name in _SEGMENTATION]
    figures = [layout.figure("segments-map"), layout.figure("segments-correspondence")]
    figures += [layout.figure("segments-map", shared=False)] * (not corpus.public)
    outputs = [*section.both("clusters"), *saved, folder / "visits.csv", folder / "doctors.csv"]
    yield from section.stages("Segmenting visits", "cohort.segments:segment_visits", arguments, outputs, figures)
    if new := settings.assign:
        output, origin = folder / "assigned.csv", Path(new.segmentation or folder).expanduser()
        arguments = {"source": new, "dataset_files": plan.dataset_files(new), "folder": origin, "output": output}
        job = Job("notevec.cohort.segmentation:assign_visits", arguments, [arguments, plan.inventory.of("assign")])
        yield Stage("assign_visits", "Assigning new visits", job, [] if new.segmentation else saved, [output])


def timelines(section: SectionPlan, settings: Timelines) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    events, notes = layout.figure("timeline", shared=False), layout.notes(plan.source_of(section.corpus))
    arguments = {
        "audience": section.audience(),
        "settings": settings,
        "model": section.choice(settings.model),
        "notes": notes,
    }
    outputs, figures = (
        [*section.both("concept-groups", "associations"), events],
        [layout.figure("timelines-associations")],
    )
    yield from section.stages("Grouping concepts", "cohort.timelines:group_concepts", arguments, outputs, figures)
    if settings.patients:
        folder = layout.work / "timelines"
        job = Job("notevec.figures.timelines:draw_timelines", {"data": events, "style": plan.style, "folder": folder})
        yield Stage("draw_patients", "Drawing patients' timelines", job, [events], folders=[folder])


def topics(section: SectionPlan, settings: Topics) -> Iterator[Stage]:
    arguments, whole = {"audience": section.audience(), "concepts": settings.concepts}, section.both("topics")[1:]
    yield from section.stages("Fitting topics", "cohort.topics:write_topics", arguments, whole, [])


def codes(section: SectionPlan, _: Codes) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    models = {name: plan.models[name] for name in plan.study.models_named(None, section.corpus, "codes")}
    section.inputs += [folder / "vectors.npy" for name in models for folder in plan.folders_of(name)]
    arguments = {"audience": section.audience(), "models": models, "labels": model_labels(models), "seeds": plan.seeds}
    figures = [layout.figure("codes-ratio"), layout.figure("codes-disc")]
    yield from section.stages(
        "Scoring codes against their hierarchy", "cohort.codes:score_codes", arguments, [], figures
    )


def phenotypes(section: SectionPlan, settings: Phenotypes) -> Iterator[Stage]:
    layout, system = section.plan.layout, section.plan.study.corpora[section.corpus].code_system
    arguments = {
        "audience": section.audience(),
        "settings": settings,
        "model": section.choice(settings.model),
        "code_system": system,
    }
    outputs = [*section.both("phenotype-concepts"), layout.table("phenotype-patients", shared=False)]
    function, figures = "cohort.phenotypes:find_phenotypes", [layout.figure("phenotypes-map")]
    yield from section.stages("Finding phenotypes", function, arguments, outputs, figures)
