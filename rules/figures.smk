# In: tables, and each corpus's best model. Out: figures/, provenance.json and report.html.

TABLES = [*rules.corpus_table.output, *rules.model_tables.output, *rules.compare_models.output] * HAS_CORPORA
CHART_DATA = [layout.figure(name) for name in CHARTS] * HAS_CORPORA
MAP_DATA = [path for name in plan.study.figures.maps.projections for path in plan.map_data(name)]
FIGURES = [*CHART_DATA, *MAP_DATA, *plan.pictures(CHART_DATA + MAP_DATA), *SECTION_FILES]


rule draw_charts:
    """The leaderboard, the comparison, and what parameters, coverage and cleaning did."""
    input:
        TABLES,
    output:
        CHART_DATA,
        reported(plan.pictures(CHART_DATA)),
    log:
        layout.log("charts"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.charts),
    params:
        **job(plan.charts),
    message:
        "Drawing the charts"
    run:
        workers.run(params.job, log[0], conda_env)


rule project_words:
    """One job for all corpora, since UMAP takes longer to compile than to run."""
    input:
        BEST_MODELS,
        SHAREABLE,
    output:
        plan.map_data("{projection}"),
    log:
        layout.log("project/{projection}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.projection),
    params:
        **job(plan.projection),
    message:
        "Projecting words with {wildcards.projection}"
    run:
        workers.run(params.job, log[0], conda_env)


rule draw_maps:
    """Apart from projecting, so that a new style projects nothing again."""
    input:
        rules.project_words.output,
    output:
        reported(plan.pictures(plan.map_data("{projection}"))),
    log:
        layout.log("maps/{projection}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.maps),
    params:
        **job(plan.maps),
    message:
        "Drawing the {wildcards.projection} maps"
    run:
        workers.run(params.job, log[0], conda_env)


rule record_provenance:
    """The resolved study with its private values hashed, the inputs' hashes, and the versions."""
    input:
        TABLES,
        SECTION_TABLES,
    output:
        layout.results / "provenance.json",
    log:
        layout.log("provenance"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.provenance),
    params:
        **job(plan.provenance),
    message:
        "Recording provenance"
    run:
        workers.run(params.job, log[0], conda_env)


rule write_report:
    """One self-contained page."""
    input:
        TABLES,
        WORD_TABLES,
        FIGURES,
        rules.record_provenance.output,
    output:
        report(layout.results / "report.html", category="Report"),
    log:
        layout.log("report"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.report),
    params:
        **job(plan.report),
    message:
        "Writing {output}"
    run:
        workers.run(params.job, log[0], conda_env)
