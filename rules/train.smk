"""In: token arrays. Out: work/<name>/models/, tables/models.csv, tables/losses.csv and timings.csv."""

MODEL_FILES = ["vectors.npy", "words.txt", "model.json", "timing.json"]


rule compile_kernels:
    """Once, so that the first trainings do not each compile."""
    output:
        touch(layout.work / "kernels.compiled"),
    log:
        layout.log("kernels"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.kernels),
    message:
        "Compiling the trainers"
    script:
        "../scripts/run_job.py"


rule count_cooccurrences:
    """Shared by every model with this window."""
    input:
        rules.clean_corpus.output,
        ancient(rules.compile_kernels.output),
    output:
        layout.cooccurrence("{corpus}", "{window}", "{min_count}"),
    log:
        layout.log("cooccurrence/{corpus}-{window}-{min_count}"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.cooccurrence),
    message:
        "Counting co-occurrences in {wildcards.corpus}"
    script:
        "../scripts/run_job.py"


rule train_model:
    """One model with one seed, on one thread."""
    input:
        lambda wildcards: expand(rules.clean_corpus.output, corpus=plan.models[wildcards.model].corpus),
        lambda wildcards: plan.cells_of(wildcards.model) or [],
        ancient(rules.compile_kernels.output),
    output:
        [layout.model("{model}", "{seed}") / name for name in MODEL_FILES],
    log:
        layout.log("train/{model}-{seed}"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.training),
    message:
        "Training {wildcards.model}, seed {wildcards.seed}"
    script:
        "../scripts/run_job.py"


rule model_tables:
    """Each model's parameters, status, losses and cost."""
    input:
        expand(rules.train_model.output, model=plan.models, seed=plan.seeds),
    output:
        layout.table("models"),
        layout.table("losses"),
        layout.results / "timings.csv",
    log:
        layout.log("model-tables"),
    conda:
        "../envs/notevec.yaml"
    params:
        **job(plan.model_tables),
    message:
        "Listing the models"
    script:
        "../scripts/run_job.py"
