"""The optional sections of a study as stages: each a job with the files that it reads and writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notevec.config.cohort import Codes, Phenotypes, Section, Segments, Timelines
from notevec.config.corpus import SYNTHETIC
from notevec.evaluate.choice import Audience, Choice
from notevec.evaluate.labels import corpus_title, model_labels
from notevec.pipeline.job import Job
from notevec.pipeline.plan import Plan

_SEGMENTATION = ("segmentation.json", "segmentation.npz", "cleaning.json")


@dataclass(frozen=True)
class Stage:
    name: str
    message: str
    job: Job
    inputs: Sequence[Path]
    outputs: Sequence[Path] = ()
    folders: Sequence[Path] = ()  # outputs whose files are not known beforehand


@dataclass
class _Section:
    """Gathers what a section's job needs, and with it the files that the job must wait for."""

    plan: Plan
    name: str
    settings: Section
    inputs: list[Path] = field(default_factory=list)

    @property
    def corpus(self) -> str:
        return self.plan.study.corpus_of(self.name)

    def audience(self) -> Audience:
        layout, settings = self.plan.layout, self.plan.study.corpora[self.corpus]
        shareable = None if settings.public else layout.shareable(self.corpus)
        self.inputs += [layout.corpus(self.corpus) / "tokens.npy", *filter(None, [shareable])]
        title = corpus_title(self.corpus, synthetic=SYNTHETIC in settings.dataset)
        return Audience(self.corpus, title, shareable, 1 if settings.public else self.plan.study.privacy.min_patients)

    def choice(self, named: str | None) -> Choice:
        plan = self.plan
        names, labels = plan.study.models_named(named, self.corpus, self.name), model_labels(plan.models)
        names.sort(key=lambda name: -plan.models[name].settings.vector_size)
        self.inputs += [plan.layout.model(name, plan.seeds[0]) / "vectors.npy" for name in names]
        self.inputs += [plan.layout.table("leaderboard")] * (len(names) > 1)
        return Choice({name: labels[name] for name in names}, plan.seeds[0])

    def stages(
        self, message: str, function: str, arguments: dict[str, Any], outputs: list[Path], figures: list[Path]
    ) -> Iterator[Stage]:
        """One that computes, and one that draws, so that a new style computes nothing again."""
        plan, layout = self.plan, self.plan.layout
        arguments = {"layout": layout, "audience": self.audience()} | arguments
        job = Job(f"notevec.{function}", arguments, [arguments, plan.inventory.of(self.name)])
        outputs = [layout.table(self.name), *outputs, *figures]
        yield Stage(self.name, message, job, self.inputs, outputs)
        arguments = {"results": layout.results, "section": self.name, "data_files": figures, "style": plan.style}
        drawn = [*plan.pictures(figures), layout.table(self.name, "md"), layout.table(self.name, "tex")]
        job = Job("notevec.report.sections:present_section", arguments)
        yield Stage(f"draw_{self.name}", f"Drawing the {self.name}", job, outputs, drawn)

    def both(self, *tables: str) -> list[Path]:
        """With every word in work/, and as it may be shared in results/."""
        return [self.plan.layout.table(name, shared=shared) for name in tables for shared in (True, False)]


def _segments(section: _Section, settings: Segments) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    folder, corpus = layout.work / "segments", plan.study.corpora[section.corpus]
    named = settings.model if isinstance(settings.model, dict) else {"": settings.model}
    needs_vectors = {"mean", "weighted"} & set(settings.representation)
    arguments = {
        "settings": settings.model_copy(update={"assign": None}),
        "models": {name: section.choice(model) for name, model in named.items() if needs_vectors},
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


def _timelines(section: _Section, settings: Timelines) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    events, notes = layout.figure("timeline", shared=False), layout.notes(plan.source_of(section.corpus))
    arguments = {"settings": settings, "model": section.choice(settings.model), "notes": notes}
    outputs, figures = (
        [*section.both("concept-groups", "associations"), events],
        [layout.figure("timelines-associations")],
    )
    yield from section.stages("Grouping concepts", "cohort.timelines:group_concepts", arguments, outputs, figures)
    if settings.patients:
        folder = layout.work / "timelines"
        job = Job("notevec.figures.timelines:draw_timelines", {"data": events, "style": plan.style, "folder": folder})
        yield Stage("draw_patients", "Drawing patients' timelines", job, [events], folders=[folder])


def _codes(section: _Section, _: Codes) -> Iterator[Stage]:
    plan, layout = section.plan, section.plan.layout
    models = {name: plan.models[name] for name in plan.study.models_named(None, section.corpus, "codes")}
    section.inputs += [folder / "vectors.npy" for name in models for folder in plan.folders_of(name)]
    arguments = {"models": models, "labels": model_labels(models), "seeds": plan.seeds}
    figures = [layout.figure("codes-ratio"), layout.figure("codes-disc")]
    yield from section.stages(
        "Scoring codes against their hierarchy", "cohort.codes:score_codes", arguments, [], figures
    )


def _phenotypes(section: _Section, settings: Phenotypes) -> Iterator[Stage]:
    layout, system = section.plan.layout, section.plan.study.corpora[section.corpus].code_system
    arguments = {"settings": settings, "model": section.choice(settings.model), "code_system": system}
    outputs = [*section.both("phenotype-concepts"), layout.table("phenotype-patients", shared=False)]
    function, figures = "cohort.phenotypes:find_phenotypes", [layout.figure("phenotypes-map")]
    yield from section.stages("Finding phenotypes", function, arguments, outputs, figures)


def section_stages(plan: Plan) -> list[Stage]:
    planners: dict[str, Any] = {
        "segments": _segments,
        "timelines": _timelines,
        "codes": _codes,
        "phenotypes": _phenotypes,
    }
    sections = plan.study.sections.items()
    return [stage for name, own in sections for stage in planners[name](_Section(plan, name, own), own)]
