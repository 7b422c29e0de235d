# In: the user's files, which count by their hashes. Out: work/<name>/corpora/, and tables/corpus.csv.

# Planning slows with every file that it tracks, so a few stand for each sealed folder.
CORPUS_FILES = ["tokens.npy", "corpus.txt", "counts.json"]


rule read_notes:
    """Any source to one table of notes."""
    output:
        layout.notes("{source}"),
    log:
        layout.log("read/{source}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.notes),
    params:
        **job(plan.notes),
    message:
        "Reading notes"
    run:
        workers.run(params.job, log[0], conda_env)


rule clean_corpus:
    """Cleaned text, and the vocabulary and token arrays that the whole grid shares."""
    input:
        lambda wildcards: layout.notes(plan.source_of(wildcards.corpus)),
    output:
        [layout.corpus("{corpus}") / name for name in CORPUS_FILES],
    log:
        layout.log("clean/{corpus}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.corpus),
    params:
        **job(plan.corpus),
    message:
        "Cleaning {wildcards.corpus}"
    run:
        workers.run(params.job, log[0], conda_env)


rule corpus_table:
    """What each cleaning step left."""
    input:
        [layout.corpus(name) / "counts.json" for name in plan.corpora],
    output:
        layout.table("corpus"),
    log:
        layout.log("corpus-table"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.corpus_table),
    params:
        **job(plan.corpus_table),
    message:
        "Counting what cleaning left"
    run:
        workers.run(params.job, log[0], conda_env)


rule shareable_words:
    """The words of a private corpus that results/ may show."""
    input:
        rules.clean_corpus.output,
    output:
        layout.shareable("{corpus}"),
        layout.shareable("{corpus}").with_name("words-to-approve.csv"),
    log:
        layout.log("shareable/{corpus}"),
    conda:
        ENVIRONMENT
    resources:
        **needs(plan.shareable),
    params:
        **job(plan.shareable),
    message:
        "Finding the words of {wildcards.corpus} that may be shared"
    run:
        workers.run(params.job, log[0], conda_env)
