# In: the leaderboard's best models. Out: their neighbours side by side, and clinicians' ratings of them.

BEST_MODELS = [layout.table("leaderboard"), *expand(rules.train_model.output, model=plan.models, seed=plan.seeds[0])]
SHAREABLE = expand(rules.shareable_words.output, corpus=plan.private)
NEIGHBOUR_TABLES = [
    layout.table(name, suffix, shared=shared)
    for name in ("neighbours", "similarities")
    for suffix in ("csv", "md", "tex")
    for shared in (True, False)
]
WORD_TABLES = NEIGHBOUR_TABLES * bool(plan.study.neighbours) + [layout.table("ratings")] * bool(plan.study.ratings)


rule list_neighbours:
    """With every word in work/, and with those that may be shared in results/."""
    input:
        BEST_MODELS,
        SHAREABLE,
    output:
        NEIGHBOUR_TABLES,
    log:
        layout.log("neighbours"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.neighbours),
    params:
        **job(plan.neighbours),
    message:
        "Listing neighbours"
    run:
        workers.run(params.job, log[0], conda_env)


rule rate_neighbours:
    """The blank sheet is no output, since Snakemake would delete one that was filled in where it lay."""
    input:
        BEST_MODELS,
    output:
        layout.table("ratings"),
    log:
        layout.log("ratings"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.ratings),
    params:
        **job(plan.ratings),
    message:
        "Writing the sheet for raters, and scoring the filled ones"
    run:
        workers.run(params.job, log[0], conda_env)


rule index_study:
    """What `notevec.load`, `explore` and `export` read."""
    input:
        [*rules.corpus_table.output, *rules.model_tables.output, *rules.compare_models.output] * HAS_CORPORA,
        SHAREABLE,
    output:
        layout.index,
    log:
        layout.log("index"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.index),
    params:
        **job(plan.index),
    message:
        "Indexing the study"
    run:
        workers.run(params.job, log[0], conda_env)
