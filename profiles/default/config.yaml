cores: all
# Not `code`: each rule's params hold a fingerprint of the code that its result depends on.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
scheduler: greedy
# Snakemake's lock outlives a killed run, so the workflow takes one that does not.
nolock: true
# A rule's one line hands its job to a worker, for which Snakemake need not start a copy of itself.
force-use-threads: true
