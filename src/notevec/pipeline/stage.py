"""An optional section as stages: each a job with the files that it reads and writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notevec.evaluate.choice import Audience, Choice
from notevec.evaluate.labels import model_labels
from notevec.pipeline.job import Job
from notevec.pipeline.plan import Plan


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    message: str
    job: Job
    inputs: Sequence[Path]
    outputs: Sequence[Path] = ()
    folders: Sequence[Path] = ()  # outputs whose files are not known beforehand

    def planned(self) -> Job:
        return self.job


@dataclass
class SectionPlan:
    """Gathers what a section's job needs, and with it the files that the job must wait for."""

    plan: Plan
    name: str
    inputs: list[Path] = field(default_factory=list)

    @property
    def corpus(self) -> str:
        return self.plan.study.corpus_of(self.name)

    def audience(self) -> Audience:
        layout, settings = self.plan.layout, self.plan.study.corpora[self.corpus]
        shareable = None if settings.public else layout.shareable(self.corpus)
        self.inputs += [layout.corpus(self.corpus) / "tokens.npy", *filter(None, [shareable])]
        title = self.plan.title(self.corpus)
        return Audience(self.corpus, title, shareable, 1 if settings.public else self.plan.study.privacy.min_patients)

    def choice(self, named: str | None) -> Choice:
        plan = self.plan
        names, labels = plan.study.models_named(named, self.corpus, self.name), model_labels(plan.models)
        names.sort(key=lambda name: -plan.models[name].settings.vector_size)
        self.inputs += [plan.layout.model(name, plan.seeds[0]) / "vectors.npy" for name in names]
        self.inputs += [plan.layout.table("leaderboard")] * (len(names) > 1)
        return Choice({name: labels[name] for name in names}, plan.seeds[0])

    def stages(
        self, message: str, function: str, arguments: dict[str, Any], outputs: list[Path], figures: list[Path],
        other_figures: Sequence[Path] = (),
    ) -> Iterator[Stage]:  # fmt: skip
        """One that computes, and one that draws, so that a new style computes nothing again.

        `other_figures` are drawn too, from data that an earlier stage wrote.
        """
        plan, layout = self.plan, self.plan.layout
        arguments = {"layout": layout} | arguments
        job = Job(f"notevec.{function}", arguments, [arguments, plan.inventory.of(self.name)])
        outputs = [layout.table(self.name), *outputs, *figures]
        yield Stage(self.name, message, job, self.inputs, outputs)
        figures = [*figures, *other_figures]
        arguments = {"results": layout.results, "section": self.name, "data_files": figures, "style": plan.style}
        drawn = [*plan.pictures(figures), layout.table(self.name, "md"), layout.table(self.name, "tex")]
        job = Job("notevec.report.sections:present_section", arguments)
        yield Stage(f"draw_{self.name}", f"Drawing the {self.name}", job, [*outputs, *other_figures], drawn)

    def both(self, *tables: str) -> list[Path]:
        """With every word in work/, and as it may be shared in results/."""
        return [self.plan.layout.table(name, shared=shared) for name in tables for shared in (True, False)]
