# In: token arrays. Out: work/<name>/models/, tables/models.csv, tables/losses.csv and timings.csv.

# As a Path it is no part of the recorded params, so moving the installation retrains nothing.
GLOVE_PYTHON_SCRIPT = Path(workflow.basedir, "scripts", "glove_python.py")


rule count_cooccurrences:
    """Shared by every model with this window."""
    input:
        rules.clean_corpus.output,
    output:
        layout.cooccurrence("{corpus}", "{window}", "{min_count}", "{weighting}"),
    log:
        layout.log("cooccurrence/{corpus}-{window}-{min_count}-{weighting}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.cooccurrence),
    params:
        **job(plan.cooccurrence),
    message:
        "Counting co-occurrences in {wildcards.corpus}"
    run:
        workers.run(params.job, log[0], conda_env)


rule parse_corpus:
    """Shared by every dependency-based model."""
    input:
        rules.clean_corpus.output,
    output:
        layout.parse("{corpus}"),
    log:
        layout.log("parse/{corpus}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.parsing),
    params:
        **job(plan.parsing),
    message:
        "Parsing {wildcards.corpus}"
    run:
        workers.run(params.job, log[0], conda_env)


rule run_glove_python:
    """In a Python 3.8 of its own; train_model then stores its vectors."""
    input:
        corpus=lambda wildcards: expand(rules.clean_corpus.output, corpus=plan.models[wildcards.model].corpus),
    output:
        temp(layout.foreign_vectors("{model}", "{seed}")),
    log:
        layout.log("glove-python/{model}-{seed}"),
    conda:
        "../envs/glove-python.yaml"
    resources:
        **declared(lambda wildcards, _: training_needs(plan, wildcards.model)),
    params:
        script=GLOVE_PYTHON_SCRIPT,
        options=lambda wildcards: plan.glove_python_options(**wildcards),
    message:
        "Training {wildcards.model}, seed {wildcards.seed}"
    shell:
        "python {params.script:q} {params.options:q} {output:q} 2> {log:q}"


rule train_model:
    """One model with one seed."""
    input:
        lambda wildcards: plan.training_inputs(**wildcards),
    output:
        layout.model("{model}", "{seed}") / "vectors.npy",
    log:
        layout.log("train/{model}-{seed}"),
    conda:
        ENVIRONMENT
    threads: lambda wildcards: getattr(plan.models[wildcards.model].settings, "threads", 1)
    resources:
        **needs(plan.training),
    params:
        **job(plan.training),
    message:
        "Training {wildcards.model}, seed {wildcards.seed}"
    run:
        workers.run(params.job, log[0], conda_env)


rule model_tables:
    """Each model's parameters, status, losses and cost."""
    input:
        expand(rules.train_model.output, model=plan.models, seed=plan.seeds),
        [layout.reference(name) / "model.json" for name in plan.references],
    output:
        layout.table("models"),
        layout.table("losses"),
        layout.results / "timings.csv",
    log:
        layout.log("model-tables"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.model_tables),
    params:
        **job(plan.model_tables),
    message:
        "Listing the models"
    run:
        workers.run(params.job, log[0], conda_env)
