"""Visit segments (Dobrakowski et al. 2021): the visits of each specialty, clustered by what they mention."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from notevec.cohort import clustering, segment_maps
from notevec.cohort.records import Records
from notevec.cohort.segment_scores import Row, Segmented, SegmentScorer, overall_rows
from notevec.cohort.segment_terms import describe_clusters
from notevec.cohort.segmentation import ALL, Segmentation, visit_table
from notevec.cohort.visits import WHOLE, Visits
from notevec.config.cohort import Segments
from notevec.corpus.mentions import Sectioned
from notevec.corpus.sections import section_names
from notevec.documents.vectoriser import Vectoriser
from notevec.errors import UserError, suggest
from notevec.evaluate.choice import Audience, Choice, Chosen
from notevec.layout import Layout
from notevec.notes.names import folded
from notevec.tables import write_table

SAMPLE = 30_000  # visits of a specialty on which clusters are fitted and scored; the rest join the nearest
COLUMNS = [
    "corpus",
    "specialty",
    "representation",
    "method",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_used",
    "evaluation",
    "status",
    "label",
]
_USUAL_SECTIONS = ["history", "examination"]
_BASELINE = ("tfidf", "kmeans")
Rows = NDArray[np.int64]


def _sections(notes: Sectioned, settings: Segments, records: Records) -> list[str]:
    known = list(dict.fromkeys([*section_names(notes.cleaner.settings.headings), *notes.sections]))
    for name in [*(settings.sections or ()), *filter(None, [settings.recommendations])]:
        if name not in known:
            raise UserError(f"segments: unknown section '{name}'; {suggest(name, known)}")
    if settings.sections is not None:
        return settings.sections or [WHOLE]
    holders = np.unique(records.units_of_sentences(notes.text)[notes.within(_USUAL_SECTIONS)])
    return _USUAL_SECTIONS if 2 * len(holders) >= len(records) else [WHOLE]


def _specialties(
    records: Records, settings: Segments, usable: NDArray[np.bool_], skips: dict[str, int]
) -> dict[str, Rows]:
    """Each one's visits in a random order, the largest first."""
    names, table = records.labels("specialty")
    if settings.by_specialty and not names:
        raise UserError("segments.by_specialty needs a specialty; name its column under columns.specialty")
    order = np.random.default_rng(0).permutation(len(records))
    order = order[usable[order]]
    if settings.by_specialty is False or not names:
        return {ALL: order}
    skips["visits_without_specialty"] = int((np.diff(table.indptr)[order] == 0).sum())
    members = table[order].T.tocsr()
    groups = {
        name: order[np.sort(rows)]
        for name, rows in zip(names, np.split(members.indices, members.indptr[1:-1]), strict=True)
    }
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _counts_given(settings: Segments, specialties: Mapping[str, Rows]) -> dict[str, int | None]:
    if not isinstance(settings.clusters, dict):
        return dict.fromkeys(specialties, settings.clusters)
    given = {folded(name): count for name, count in settings.clusters.items()}
    if unknown := set(given) - set(map(folded, specialties)):
        raise UserError(f"segments.clusters: no visit has the specialty '{min(unknown)}'; spell it as the notes do")
    return {name: given.get(folded(name)) for name in specialties}


def _without_small(
    specialties: dict[str, Rows], records: Records, settings: Segments, fewest: int, skips: dict[str, int]
) -> dict[str, tuple[Rows, int | None]]:
    """Those with enough visits, each with its number of clusters if that is given."""
    counts, kept = _counts_given(settings, specialties), {}
    for name, rows in specialties.items():
        seen = rows[~records.held_out[rows]]
        if len(seen) >= max(settings.min_visits, 2 * (counts[name] or 0)) and records.patient_count(seen) >= fewest:
            kept[name] = rows, counts[name]
    if not kept:
        raise UserError(
            f"no specialty has {settings.min_visits} visits, and two for each cluster; lower segments.min_visits or "
            "segments.clusters, or set `by_specialty: false`"
        )
    small = [len(rows) for name, rows in specialties.items() if name not in kept]
    skips |= {"specialties_too_small": len(small), "visits_in_small_specialties": sum(small)}
    return kept


def _fit(visits: Visits, seen: Rows, kind: str, models: list[Chosen | None]) -> list[Vectoriser]:
    seen = seen[:: len(seen) // (5 * SAMPLE) + 1]
    parts = zip(visits.parts, models, strict=True)
    return [Vectoriser.fit(kind, part[seen], visits.words, own.embedding if own else None) for part, own in parts]


@dataclass
class _Segmenter:
    """Segments one specialty after another, and gathers what is written at the end."""

    settings: Segments
    audience: Audience
    visits: Visits
    scorer: SegmentScorer
    vectorisers: dict[str, list[Vectoriser]]
    saved: Segmentation
    scores: list[Row] = field(default_factory=list)
    clusters: list[tuple[pd.DataFrame, pd.DataFrame]] = field(default_factory=list)
    members: list[pd.DataFrame] = field(default_factory=list)
    points: list[pd.DataFrame] = field(default_factory=list)
    axes: list[pd.DataFrame] = field(default_factory=list)

    def add(self, name: str, everyone: Rows, count: int | None) -> None:
        """The study's first choice comes first; TF-IDF with k-means is always among the rest."""
        settings, is_held = self.settings, self.scorer.records.held_out[everyone]
        fitted, held = everyone[~is_held][:SAMPLE], everyone[is_held][:SAMPLE]
        variants = dict.fromkeys([*product(settings.representation, settings.method), _BASELINE])
        for kind, vectorisers in self.vectorisers.items():
            vectors, unseen = self.visits.vectors(vectorisers, fitted), self.visits.vectors(vectorisers, held)
            for method in (method for other, method in variants if other == kind):
                number = count or clustering.choose_count(method, vectors, settings.max_clusters)
                clusters, centres = clustering.cluster(method, vectors, number)
                joined = clustering.nearest(unseen, centres)
                own = Segmented(name, kind, method, fitted, vectors, clusters, centres, held, joined)
                self.scores += self.scorer.rows(own, self.visits, self.audience.min_patients)
                if kind == settings.representation[0] and method in settings.method:
                    self._describe(own, everyone)

    def _every_cluster(self, own: Segmented, everyone: Rows) -> Rows:
        clusters = np.full(len(self.scorer.records), -1)
        clusters[own.rows] = own.clusters
        rest = everyone[clusters[everyone] < 0]
        chunks = self.visits.vectors_in_turn(self.saved.vectorisers, rest)
        clusters[rest] = np.concatenate([rest[:0], *(clustering.nearest(chunk, own.centres) for chunk in chunks)])
        return clusters[everyone]

    def _describe(self, own: Segmented, everyone: Rows) -> None:
        records, clusters, name = self.scorer.records, self._every_cluster(own, everyone), own.specialty
        steady = clustering.stability(own.method, own.vectors, own.clusters, records.patients[own.rows])
        self.scores.append(own.row("stability", value=pd.Series(steady).mean()))
        terms = self.settings.terms
        tables = describe_clusters(own, self.visits, records, everyone, clusters, steady, terms, self.audience)
        self.clusters.append(tables)
        members = visit_table(records, everyone)
        self.members.append(members.assign(specialty=name, method=own.method, cluster=clusters + 1))
        if name not in self.saved.centres:
            self.saved.centres[name], self.saved.advice[name] = own.centres, tables[0]["recommendations"].tolist()
            if len(self.points) < self.settings.maps:
                self.points.append(segment_maps.project_visits(own, self.scorer))
                self.axes.append(segment_maps.correspondence(own, self.scorer, self.audience.min_patients))

    def write(self, layout: Layout, folder: Path, skips: dict[str, int], label: str) -> None:
        rows = self.scores if list(self.saved.centres) == [ALL] else [*overall_rows(self.scores), *self.scores]
        rows += [{"specialty": ALL, "metric": name, "value": count, "status": "ok"} for name, count in skips.items()]
        title = self.audience.title
        write_table(layout.table("segments"), pd.DataFrame(rows).assign(corpus=title, label=label), columns=COLUMNS)
        for shared in (False, True):
            table = pd.concat(both[shared] for both in self.clusters)
            write_table(layout.table("clusters", shared=shared), table.assign(corpus=title))
        write_table(folder / "visits.csv", pd.concat(self.members).sort_index(kind="stable"))
        write_table(folder / "doctors.csv", self.scorer.pseudonyms())
        segment_maps.write_maps(layout, self.points, self.axes, self.audience)
        self.saved.save(folder)


def segment_visits(
    *, layout: Layout, settings: Segments, audience: Audience, models: Mapping[str, Choice], code_system: str | None,
    folder: Path,
) -> None:  # fmt: skip
    """`models` is by section, or has one for all under the empty name."""
    records = Records.load(layout.corpus(audience.corpus), "visit")
    scorer, notes = SegmentScorer(records, settings, code_system), Sectioned.load(layout.corpus(audience.corpus))
    sections, cleaner = _sections(notes, settings, records), notes.cleaner
    visits = Visits.count(notes.mentions(), records, sections, settings.recommendations)
    del notes
    if not visits.has_text.any():
        raise UserError(
            f"no note has the section {' or '.join(sections)}; add its headings under clean.headings, or set "
            "`segments.sections: []` for the whole note"
        )
    skips = {"visits_without_text": int((~visits.has_text).sum())}
    specialties = _specialties(records, settings, visits.has_text, skips)
    large = _without_small(specialties, records, settings, audience.min_patients, skips)

    loaded = {section: choice.load(layout) for section, choice in models.items()}
    chosen, seen = [loaded.get(section, loaded.get("")) for section in sections], np.flatnonzero(~records.held_out)
    kinds = dict.fromkeys([*settings.representation, _BASELINE[0]])
    vectorisers = {kind: _fit(visits, seen, kind, chosen) for kind in kinds}
    main = vectorisers[settings.representation[0]]
    saved = Segmentation(cleaner, visits.words, sections, settings.recommendations, main, {}, {})
    segmenter = _Segmenter(settings, audience, visits, scorer, vectorisers, saved)
    for name, (rows, count) in large.items():
        segmenter.add(name, rows, count)
    label = "; ".join(f"{name}: {own.label}" if own else name for name, own in zip(sections, chosen, strict=True))
    segmenter.write(layout, folder, skips, label)
