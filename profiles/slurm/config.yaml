# notevec run study.yaml --profile slurm [--default-resources slurm_account=... slurm_partition=...]
executor: slurm
jobs: 100
local-cores: 2
# Each try asks for twice the memory and time of the last.
retries: 2
latency-wait: 60
# Scoring is quick, so twenty models share a place in the queue.
groups: [score_model=scoring]
group-components: [scoring=20]
