"""Call the one function that the rule's job names."""

snakemake.params.job.run(snakemake.log[0], snakemake.params.work)
