"""What the report says of segments, timelines, codes and phenotypes."""

from collections.abc import Iterator

import pandas as pd

from notevec.report.markup import TextTable
from notevec.report.parts import TESTED, Part, Read, cell, left_out, listing, measures

_NAMES = {"weighted": "weighted mean", "tfidf": "TF-IDF", "bow": "bag of words", "kmeans": "k-means"}
_SUBSETS = {"all": "all patients", "without_code": "those without the code", "code_hidden": "all, with the code hidden"}
_RANKERS = {"has_code": "having the code", "shuffled": "chance"}
_SKIPS = {
    "visits_without_text": "visits without text in the sections",
    "visits_without_specialty": "visits without a specialty",
    "specialties_too_small": "specialties with too few visits",
}


def _segment_findings(scores: pd.DataFrame) -> Iterator[str]:
    overall = scores[scores["specialty"] == "all"]
    first = overall.iloc[0]
    own = overall[(overall["representation"] == first["representation"]) & (overall["method"] == first["method"])]
    baseline = overall[(overall["representation"] == "tfidf") & (overall["method"] == "kmeans")]
    if cell(own, "adjusted_rand"):
        yield (
            f"The segments of {first['corpus']} agree with the labels at an adjusted Rand index of "
            f"{cell(own, 'adjusted_rand')}; TF-IDF with k-means gives {cell(baseline, 'adjusted_rand')}."
        )
    if gain := cell(own, "recommendation_gain"):
        tested = TESTED[own.loc[own["metric"] == "recommendation_gain", "evaluation"].iloc[0]]
        yield f"Their recommendations are more precise than the specialty's commonest by {gain}, {tested}."
    by_style = scores[
        (scores["metric"] == "follows_doctor")
        & (scores["value"] == 1)
        & (scores["representation"] == first["representation"])
    ]
    for method, rows in by_style.groupby("method", sort=False):
        names = [name for name in rows["specialty"] if name != "all"] or ["the whole corpus"]
        name = _NAMES.get(str(method), f"{method!s} clustering")
        yield f"With {name}, clusters follow the doctor more than the diagnosis in {listing(names)}."
    yield from left_out(measures(overall), _SKIPS)


def segments(read: Read) -> Part:
    scores, clusters = read("segments"), read("clusters")
    shown = {
        "adjusted_rand": "Adjusted Rand",
        "adjusted_rand_doctor": "Against the doctor",
        "recommendation_gain": "Gain in precision",
    }
    shown = {metric: title for metric, title in shown.items() if (scores["metric"] == metric).any()}
    rows = [
        [
            str(specialty),
            f"{_NAMES.get(str(kind), kind)}, {_NAMES.get(str(method), method)}",
            f"{measures(own)['clusters']:.3g}",
            *(cell(own, metric) for metric in shown),
        ]
        for (specialty, kind, method), own in scores[scores["method"] != ""].groupby(
            ["specialty", "representation", "method"], sort=False
        )
    ]
    first = clusters[clusters["method"] == next(iter(clusters["method"]), "")]
    described = [
        [
            row["specialty"],
            str(row["cluster"]),
            f"{row['visits']:,}",
            f"{row['stability']:.2f}",
            row["terms"],
            row["recommendations"],
        ]
        for row in first.to_dict("records")
    ]
    return Part(
        "Visit segments",
        list(_segment_findings(scores)),
        [
            TextTable(
                "Segments, with 95% intervals over patients. `all` is the mean over specialties.",
                ["Specialty", "Method", "Clusters", *shown.values()],
                rows,
            ),
            TextTable(
                "Each cluster's telling terms and recommendations, with the share of its visits that hold them. A "
                "stability below 0.6 marks a cluster that is not to be trusted.",
                ["Specialty", "Cluster", "Visits", "Stability", "Telling terms", "Recommendations"],
                described,
            ),
        ],
        f"Visits were represented by what their sections mention and do not deny ({scores['label'].iloc[0]}), and "
        "clustered after Dobrakowski et al. (2021). Unless given, the number of clusters was chosen by silhouette. "
        "Stability is the mean Jaccard index over resamples of patients (Hennig 2007).",
        [
            "Dobrakowski, Mykowiecka, Marciniak, Jaworski and Biecek (2021). Interpretable segmentation of medical "
            "free-text records based on word embeddings.",
            "Hennig (2007). Cluster-wise assessment of cluster stability.",
        ],
    )


def timelines(read: Read) -> Part:
    summary, groups = read("timelines"), read("concept-groups")
    found = measures(summary)
    rows = [[str(group), ", ".join(own["term"].head(8))] for group, own in groups.groupby("cluster")]
    return Part(
        "Concept groups",
        [
            f"In {summary['corpus'].iloc[0]}, {found['terms']:,.0f} terms fall into {found['groups']:.0f} groups. They "
            f"have {found['mentions']:,.0f} mentions, besides {found['negated_mentions']:,.0f} that are denied."
            + " The patients' timelines are in the work folder."
            * bool(found["timelines"])
        ],
        [TextTable("The terms nearest each group's centre.", ["Group", "Terms"], rows)],
        f"Terms were grouped by k-means on their directions in {summary['label'].iloc[0]}, after Shah et al. Denied "
        "mentions were found by cues, after NegEx (Chapman et al. 2001).",
        [
            "Chapman et al. (2001). A simple algorithm for identifying negated findings and diseases in discharge "
            "summaries."
        ],
    )


def topics(read: Read) -> Part:
    table = read("topics")
    rows = [
        [str(name), own["terms"].iloc[0], f"{measures(own)['coherence']:z.3f}", f"{measures(own)['share']:.0%}"]
        for name, own in table[1:].groupby("group", sort=False)
    ]
    return Part(
        "Topics",
        [
            f"Under the saved concepts, the topics of {table['corpus'][0]} have a mean coherence of "
            f"{table['value'][0]:z.3f}."
        ],
        [
            TextTable(
                "Coherence is the normalised PMI of a topic's ten words, by notes.",
                ["Concept", "Words", "Coherence", "Notes"],
                rows,
            )
        ],
        "Topics were a non-negative factorisation of TF-IDF, in which a concept's words belong to its topic alone.",
        [],
    )


def codes(read: Read) -> Part:
    scores = read("codes")
    metrics = ("distance_ratio", "distance_ratio_shuffled", "closer_within")
    rows = [
        [
            str(system),
            str(level),
            f"{label!s}{' (circular)' * bool(own['circular'].any())}",
            *(cell(own, metric) for metric in metrics),
            f"{own['n_used'].fillna(0).iloc[0]:,.0f}",
        ]
        for (system, level), part in scores.groupby(["system", "level"], sort=False)
        for label, own in part.groupby("label", sort=False)
    ]
    fair = scores[(scores["metric"] == "closer_within") & ~scores["circular"] & (scores["status"] == "ok")]
    findings = []
    for system, part in fair.groupby("system", sort=False):
        best = part[part["level"] == part["level"].iloc[0]].nlargest(1, "value")
        findings.append(
            f"Among the {system!s} codes of {best['corpus'].iloc[0]}, two of one {best['level'].iloc[0]} are closer "
            f"than two others with a chance of {cell(best, 'closer_within')} in the best model, "
            f"{best['label'].iloc[0]}; 0.5 is none."
        )
    return Part(
        "Code embeddings",
        findings,
        [
            TextTable(
                "With 95% intervals over codes and seeds. A circular model was told the hierarchy.",
                ["System", "Level", "Model", "Distance ratio", "Shuffled (95% range)", "Closer within", "Codes"],
                rows,
            )
        ],
        "Code embeddings were scored at each level of the hierarchy by the mean distance within groups over that "
        "outside them, after Beaulieu-Jones et al. (2019) but without a code's distance to itself, and against "
        "shuffled groups.",
        [
            "Beaulieu-Jones, Kohane and Beam (2019). Learning contextual hierarchical structure of medical concepts "
            "with Poincaré embeddings to clarify phenotypes."
        ],
    )


def phenotypes(read: Read) -> Part:
    scores, concepts = read("phenotypes"), read("phenotype-concepts")
    first, named = scores.iloc[0], scores[(scores["phenotype"] != "all") & (scores["ranker"] != "")]
    rows = [
        [
            str(name),
            _SUBSETS[str(subset)],
            _RANKERS.get(str(ranker), str(ranker)),
            *(cell(own, metric) for metric in ("auc_roc", "auc_pr", "r_precision")),
            "" if own["n_cases"].isna().any() else f"{own['n_cases'].iloc[0]:,.0f}/{own['n_used'].iloc[0]:,.0f}",
        ]
        for (name, subset, ranker), own in named.groupby(["phenotype", "subset", "ranker"], sort=False)
    ]
    hidden = scores[scores["subset"] == "code_hidden"]
    found, chance = (cell(hidden[hidden["ranker"] == ranker], "map") for ranker in ("phenotype", "shuffled"))
    return Part(
        "Phenotypes",
        [
            f"With the seed codes hidden, the phenotypes of {first['corpus']} find their cases with a mean average "
            f"precision of {found}, {TESTED[first['evaluation']]}. Chance gives {chance}."
        ]
        * bool(found),
        [
            TextTable(
                "With 95% intervals. Where the study lists no cases, they are the patients who have the code.",
                ["Phenotype", "Tested on", "Ranked by", "AUC-ROC", "AUC-PR", "R-precision", "Cases"],
                rows,
            ),
            TextTable(
                "The seed, and the concepts nearest to it.",
                ["Phenotype", "Concepts"],
                [
                    [str(name), ", ".join(own["word"].head(20))]
                    for name, own in concepts.groupby("phenotype", sort=False)
                ],
            ),
        ],
        f"A phenotype was a seed code with its neighbours in {first['label']}. Each patient was ranked by the window "
        "of their record that lay nearest to it, after De Freitas et al. (2021).",
        [
            "De Freitas et al. (2021). Phe2vec: automated disease phenotyping based on unsupervised embeddings from "
            "electronic health records."
        ],
    )
