"""In: models and benchmarks. Out: work/<name>/scores/, and the tables of scores."""


rule clean_benchmarks:
    """Benchmark terms in the words of one corpus."""
    input:
        rules.clean_corpus.output,
    output:
        layout.items("{corpus}"),
    log:
        layout.log("items/{corpus}"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.items),
    message:
        "Cleaning the benchmarks as {wildcards.corpus} was cleaned"
    script:
        "../scripts/run_job.py"


rule score_model:
    """One model's result on every item, for each seed."""
    input:
        expand(rules.train_model.output, seed=plan.seeds, allow_missing=True),
        lambda wildcards: layout.items(plan.models[wildcards.model].corpus),
    output:
        layout.item_scores("{model}"),
    log:
        layout.log("score/{model}"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.scoring),
    message:
        "Scoring {wildcards.model}"
    script:
        "../scripts/run_job.py"


rule compare_models:
    """Scores with intervals, the ranking within each corpus, and corpora on their overlap."""
    input:
        expand(rules.score_model.output, model=plan.models),
        expand(rules.clean_benchmarks.output, corpus=plan.trained_corpora),
    output:
        [layout.table(name) for name in ("scores", "leaderboard", "overlap")],
    log:
        layout.log("compare"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.comparison),
    message:
        "Comparing the models"
    script:
        "../scripts/run_job.py"


rule paper_tables:
    """Markdown and LaTeX."""
    input:
        rules.compare_models.output,
    output:
        [layout.table(name, suffix) for name in PAPER_TABLES for suffix in ("md", "tex")],
    log:
        layout.log("paper-tables"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.paper_tables),
    message:
        "Writing Markdown and LaTeX tables"
    script:
        "../scripts/run_job.py"
