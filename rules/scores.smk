# In: models and benchmarks. Out: work/<name>/scores/, and the tables of scores.


rule clean_benchmarks:
    """Benchmark terms in the words of one corpus."""
    input:
        rules.clean_corpus.output,
    output:
        layout.items("{corpus}"),
    log:
        layout.log("items/{corpus}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.items),
    params:
        **job(plan.items),
    message:
        "Cleaning the benchmarks as {wildcards.corpus} was cleaned"
    run:
        workers.run(params.job, log[0], conda_env)


rule import_reference:
    """The part of a ready-made model that the study needs, and the benchmarks in its words."""
    output:
        [layout.reference("{reference}") / name for name in ("vectors.npy", "words.txt", "model.json")],
        layout.reference("{reference}") / "items.json",
    log:
        layout.log("reference/{reference}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.reference),
    params:
        **job(plan.reference),
    message:
        "Reading {wildcards.reference}"
    run:
        workers.run(params.job, log[0], conda_env)


rule score_model:
    """One model's result on every item, for each seed."""
    input:
        lambda wildcards: [folder / "vectors.npy" for folder in plan.folders_of(wildcards.model)],
        lambda wildcards: plan.items_of(wildcards.model),
    output:
        layout.item_scores("{model}"),
    log:
        layout.log("score/{model}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.scoring),
    params:
        **job(plan.scoring),
    message:
        "Scoring {wildcards.model}"
    run:
        workers.run(params.job, log[0], conda_env)


rule classify_notes:
    """One model's macro-F1 and AUC, for each seed."""
    input:
        layout.labelled,
        lambda wildcards: [folder / "vectors.npy" for folder in plan.folders_of(wildcards.model)],
    output:
        layout.classified("{model}"),
    log:
        layout.log("classify/{model}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.classifier),
    params:
        **job(plan.classifier),
    message:
        "Classifying with {wildcards.model}"
    run:
        workers.run(params.job, log[0], conda_env)


rule compare_models:
    """Scores with intervals, the ranking within each corpus, and corpora on their overlap."""
    input:
        expand(rules.score_model.output, model=[*plan.models, *plan.references]),
        expand(rules.clean_benchmarks.output, corpus=plan.trained_corpora),
        expand(rules.classify_notes.output, model=plan.classifying),
    output:
        [layout.table(name) for name in ("scores", "leaderboard", "overlap", "stability")],
    log:
        layout.log("compare"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.comparison),
    params:
        **job(plan.comparison),
    message:
        "Comparing the models"
    run:
        workers.run(params.job, log[0], conda_env)


rule paper_tables:
    """Markdown and LaTeX."""
    input:
        rules.compare_models.output,
    output:
        [layout.table(name, suffix) for name in PAPER_TABLES for suffix in ("md", "tex")],
    log:
        layout.log("paper-tables"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.paper_tables),
    params:
        **job(plan.paper_tables),
    message:
        "Writing Markdown and LaTeX tables"
    run:
        workers.run(params.job, log[0], conda_env)
