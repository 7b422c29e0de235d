# For `--sdm conda`: the same pins as `make run`. notevec itself comes from the Python that runs Snakemake.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
