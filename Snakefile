# Raw notes -> cleaned corpus -> grid of models -> scores -> tables, figures and a report.


include: "rules/common.smk"
include: "rules/corpus.smk"
include: "rules/train.smk"
include: "rules/scores.smk"
include: "rules/words.smk"
include: "rules/sections.smk"
include: "rules/figures.smk"


# On a cluster, these take less time than waiting in its queue.
localrules:
    corpus_table,
    clean_benchmarks,
    model_tables,
    paper_tables,
    index_study,
    record_provenance,
    write_report,
    draw_charts,
    draw_maps,


# Each target also names files in work/, so that a clone with committed results computes them again.
rule corpus:
    input:
        [layout.corpus(name) / "corpus.txt" for name in plan.corpora],
        [*rules.corpus_table.output] * HAS_CORPORA,


rule train:
    input:
        rules.corpus.input,
        rules.model_tables.input,
        [*rules.model_tables.output] * HAS_CORPORA,


rule scores:
    input:
        rules.train.input,
        rules.compare_models.input,
        [*rules.compare_models.output, *rules.paper_tables.output] * HAS_CORPORA,
        WORD_TABLES,
        SECTION_TABLES,
        rules.index_study.output,


rule figures:
    input:
        rules.scores.input,
        FIGURES,


rule all:
    default_target: True
    input:
        rules.figures.input,
        rules.record_provenance.output,
        rules.write_report.output,
    message:
        "Done: open {layout.results}/report.html"


onstart:
    prune_results(layout, map(Path, rules.all.input))


onerror:
    mistakes.stop()
