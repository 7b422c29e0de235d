"""What the report says of screening and classification."""

from notevec.report.markup import TextTable
from notevec.report.parts import TESTED, Part, Read, cell, left_out, measures

_BASES = {
    "marks": "The unmarked records are ranked by what was learned from the marks.",
    "cosine": "The records are ranked by their cosine to the question and the included papers.",
    "nothing": "The records are not ranked: give a `query` or `known` papers, or mark one that is included.",
}
_SKIPS = {
    "without_text": "without text",
    "without_a_label": "without a label",
    "held_out_duplicates": "held out but the same as one in training",
    "beyond_max_units": "beyond max_units",
    "labels_with_too_few_cases": "labels with too few cases",
}


def screening(read: Read) -> Part:
    scores = read("screening")
    default = scores[scores["default"]]
    counts = measures(default)
    findings = [
        f"Of {counts['records_read']:,.0f} records read, {counts['records']:,.0f} are left without duplicates; "
        f"{counts['without_abstract']:,.0f} have no abstract. {_BASES[scores['basis'].iloc[0]]} The sheets are in the "
        "work folder."
    ]
    if lost := counts["marks_without_a_record"]:
        findings.append(f"{lost:,.0f} marks are of papers that are not among the records.")
    if saved := cell(default, "wss95"):
        findings.append(f"In simulation, {default['representation'].iloc[0]} saves {saved} of the work at 95% recall.")
    metrics = {"wss95": "WSS@95", "wss95_over_tfidf": "Less TF-IDF's", "recall_at_10": "Recall at 10%"}
    rows = [
        [f"{name!s}{' (default)' * bool(own['default'].any())}", *(cell(own, metric) for metric in metrics)]
        for name, own in scores.groupby("representation", sort=False)
        if saved
    ]
    return Part(
        "Screening",
        findings,
        [
            TextTable(
                "Simulated screening. The 95% intervals are over the starts, and say nothing of other reviews.",
                ["Representation", *metrics.values()],
                rows,
            )
        ],
        "Records were merged by DOI, PMID and title, and ranked by a linear support vector machine that was refitted "
        "as decisions came in. Work saved over sampling (WSS@95) is as in Cohen et al. (2006).",
        [
            "Cohen, Hersh, Peterson and Yen (2006). Reducing workload in systematic review preparation using "
            "automated citation classification."
        ],
    )


def classification(read: Read) -> Part:
    scores = read("classification")
    overall = scores[scores["subset"] == "all"]
    ranked = overall[overall["metric"] == "macro_f1"].sort_values("value", ascending=False, kind="stable")
    by_model = {name: overall[overall["model"] == name] for name in ranked["model"]}
    metrics = {"macro_f1": "Macro-F1", "macro_f1_over_tfidf": "Less TF-IDF's", "auc": "AUC"}
    rows = [
        [
            row["corpus"],
            row["label"],
            *(cell(by_model[row["model"]], metric) for metric in metrics),
            row["evaluation"].replace("_", "-"),
        ]
        for row in ranked.to_dict("records")
    ]
    best = ranked[ranked["corpus"] != ""].iloc[0]
    own = scores[(scores["model"] == best["model"]) & (scores["subset"] != "all")]
    labels = [
        [str(name), f"{part['n_cases'].iloc[0]:,.0f}", cell(part, "f1"), cell(part, "auc")]
        for name, part in own.groupby("subset", sort=False)
    ]
    finding = (
        f"The best model, {best['label']} of {best['corpus']}, has a macro-F1 of "
        f"{cell(by_model[best['model']], 'macro_f1')} {TESTED[best['evaluation']]}. TF-IDF has "
        f"{cell(by_model['tfidf'], 'macro_f1')}, and the majority class {cell(by_model['majority'], 'macro_f1')}."
    )
    return Part(
        "Classification",
        [finding, *left_out(measures(scores[scores["model"] == ""]), _SKIPS)],
        [
            TextTable(
                "With 95% intervals over patients and seeds.", ["Corpus", "Model", *metrics.values(), "Tested"], rows
            ),
            TextTable("The best model on each label.", ["Label", "Test cases", "F1", "AUC"], labels),
        ],
        "For classification, a note was the centred mean of its words' vectors, weighted by TF-IDF, and each label had "
        "a linear support vector machine; a supervised model used its own classifier. No patient and no text was on "
        "both sides of a split.",
        [],
    )
