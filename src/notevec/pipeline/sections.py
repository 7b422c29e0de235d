"""Every optional section's stages."""

from collections.abc import Callable, Iterator
from typing import Any

from notevec.pipeline import cohort, documents
from notevec.pipeline.plan import Plan
from notevec.pipeline.stage import SectionPlan, Stage

_PLANNERS: dict[str, Callable[[SectionPlan, Any], Iterator[Stage]]] = {
    "segments": cohort.segments,
    "timelines": cohort.timelines,
    "topics": cohort.topics,
    "codes": cohort.codes,
    "phenotypes": cohort.phenotypes,
    "classification": documents.classification,
    "screening": documents.screening,
}


def section_stages(plan: Plan) -> list[Stage]:
    sections = plan.study.sections.items()
    return [stage for name, settings in sections for stage in _PLANNERS[name](SectionPlan(plan, name), settings)]
