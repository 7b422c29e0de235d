"""Visit segments (Dobrakowski et al. 2021): the visits of each specialty, clustered by what they mention."""

from collections.abc import Iterator, Mapping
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
from notevec.evaluate.choice import Audience, Choice
from notevec.evaluate.items import folded
from notevec.layout import Layout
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


def _sections(notes: Sectioned, settings: Segments, visits: int, records: Records) -> list[str]:
    known = list(dict.fromkeys([*section_names(notes.cleaner.settings.headings), *notes.sections]))
    for name in [*(settings.sections or ()), *filter(None, [settings.recommendations])]:
        if name not in known:
            raise UserError(f"segments: unknown section '{name}'; {suggest(name, known)}")
    if settings.sections is not None:
        return settings.sections or [WHOLE]
    holders = np.unique(records.units_of_sentences(notes.text)[notes.within(_USUAL_SECTIONS)])
    return _USUAL_SECTIONS if 2 * len(holders) >= visits else [WHOLE]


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


def _segment(
    name: str, visits: Visits, vectorisers: Mapping[str, list[Vectoriser]], fitted: Rows, held: Rows, count: int | None,
    settings: Segments,
) -> Iterator[Segmented]:  # fmt: skip
    """The first is the study's own choice; TF-IDF with k-means is always among them."""
    variants = [(kind, method) for kind in settings.representation for method in settings.method]
    for kind, own in vectorisers.items():
        vectors, unseen = visits.vectors(own, fitted), visits.vectors(own, held)
        for method in (method for other, method in dict.fromkeys([*variants, _BASELINE]) if other == kind):
            number = count or clustering.choose_count(method, vectors, settings.max_clusters)
            clusters, centres = clustering.cluster(method, vectors, number)
            is_described = kind == settings.representation[0] and method in settings.method
            yield Segmented(
                name,
                kind,
                method,
                fitted,
                vectors,
                clusters,
                centres,
                held,
                clustering.nearest(unseen, centres),
                is_described,
            )


def _all_clusters(own: Segmented, rows: Rows, visits: Visits, vectorisers: list[Vectoriser]) -> NDArray[np.int64]:
    clusters = np.full(visits.advice.shape[0], -1)
    clusters[own.rows] = own.clusters
    rest = rows[clusters[rows] < 0]
    chunks = visits.vectors_in_turn(vectorisers, rest)
    clusters[rest] = np.concatenate([rest[:0], *(clustering.nearest(chunk, own.centres) for chunk in chunks)])
    return clusters[rows]


def segment_visits(
    *, layout: Layout, settings: Segments, audience: Audience, models: Mapping[str, Choice], code_system: str | None,
    folder: Path,
) -> None:  # fmt: skip
    """`models` is by section, or has one for all under the empty name."""
    records, notes = (
        Records.load(layout.corpus(audience.corpus), "visit"),
        Sectioned.load(layout.corpus(audience.corpus)),
    )
    scorer = SegmentScorer(records, settings, code_system)
    sections, cleaner = _sections(notes, settings, len(records), records), notes.cleaner
    visits = Visits.count(notes.mentions(), records, sections, settings.recommendations)
    del notes
    if not visits.has_text.any():
        raise UserError(
            f"no note has the section {' or '.join(sections)}; add its headings under clean.headings, or set "
            "`segments.sections: []` for the whole note"
        )
    skips = {"visits_without_text": int((~visits.has_text).sum())}
    specialties = _specialties(records, settings, visits.has_text, skips)
    counts = _counts_given(settings, specialties)

    def is_enough(name: str) -> bool:
        rows = specialties[name][~records.held_out[specialties[name]]]
        return (
            len(rows) >= max(settings.min_visits, 2 * (counts[name] or 0))
            and records.patient_count(rows) >= audience.min_patients
        )

    small = [name for name in specialties if not is_enough(name)]
    skips |= {
        "specialties_too_small": len(small),
        "visits_in_small_specialties": sum(len(specialties.pop(name)) for name in small),
    }
    if not specialties:
        raise UserError(
            f"no specialty has {settings.min_visits} visits, and two for each cluster; lower segments.min_visits or "
            "segments.clusters, or set `by_specialty: false`"
        )

    chosen = {section: choice.load(layout) for section, choice in models.items()}
    seen = np.flatnonzero(~records.held_out)
    seen = seen[:: len(seen) // (5 * SAMPLE) + 1]
    vectorisers = {
        kind: [
            Vectoriser.fit(
                kind, part[seen], visits.words, own.embedding if (own := chosen.get(section, chosen.get(""))) else None
            )
            for section, part in zip(sections, visits.parts, strict=True)
        ]
        for kind in dict.fromkeys([*settings.representation, _BASELINE[0]])
    }
    main = vectorisers[settings.representation[0]]

    rows: list[Row] = []
    described, members, points, axes, centres, advice = [], [], [], [], {}, {}
    for name, everyone in specialties.items():
        fitted, held = (everyone[records.held_out[everyone] == side][:SAMPLE] for side in (False, True))
        for own in _segment(name, visits, vectorisers, fitted, held, counts[name], settings):
            rows += scorer.rows(own, visits, audience.min_patients)
            if not own.is_described:
                continue
            clusters = _all_clusters(own, everyone, visits, main)
            steady = clustering.stability(own.method, own.vectors, own.clusters, records.patients[own.rows])
            rows.append(own.row("stability", value=np.nanmean(steady) if np.isfinite(steady).any() else np.nan))
            described.append(
                describe_clusters(own, visits, records, everyone, clusters, steady, settings.terms, audience)
            )
            members.append(
                visit_table(records, everyone).assign(specialty=name, method=own.method, cluster=clusters + 1)
            )
            if name not in centres:
                centres[name], advice[name] = own.centres, described[-1][0]["recommendations"].tolist()
                if len(centres) <= settings.maps:
                    points.append(segment_maps.project_visits(own, scorer))
                    axes.append(segment_maps.correspondence(own, scorer, audience.min_patients))

    rows = [*overall_rows(rows), *rows] if list(specialties) != [ALL] else rows
    rows += [{"specialty": ALL, "metric": name, "value": count, "status": "ok"} for name, count in skips.items()]
    source = "; ".join(f"{section}: {chosen[section].label}" if section in chosen else section for section in sections)
    table = pd.DataFrame(rows).assign(
        corpus=audience.title, label=source + "".join(f"; {own.label}" for name, own in chosen.items() if not name)
    )
    write_table(layout.table("segments"), table.reindex(columns=COLUMNS))
    for shared in (False, True):
        write_table(
            layout.table("clusters", shared=shared),
            pd.concat(both[shared] for both in described).assign(corpus=audience.title),
        )
    write_table(folder / "visits.csv", pd.concat(members).sort_index(kind="stable"))
    write_table(folder / "doctors.csv", scorer.pseudonyms())
    segment_maps.write_maps(layout, points, axes, audience)
    Segmentation(cleaner, visits.words, sections, settings.recommendations, main, centres, advice).save(folder)
