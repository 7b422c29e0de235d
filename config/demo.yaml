# The default study. It needs no network and no data folder, and shows that the pipeline works:
# its clinical text is synthetic, so its scores say nothing about real notes.
name: demo
corpora:
  synthetic-clinic: {dataset: synthetic-clinic, holdout: 0.2}
  wikipedia: {dataset: wikipedia}
  synthetic-codes: {dataset: synthetic-clinic, kind: codes}
  synthetic-records: {dataset: synthetic-clinic, kind: mixed, holdout: 0.3}
grid:
  - {method: word2vec, architecture: [skipgram, cbow], vector_size: 48, corpora: [synthetic-clinic, wikipedia]}
  - {method: fasttext, architecture: [skipgram, cbow], vector_size: 48, corpora: synthetic-clinic}
  - {id: glove, method: glove, vector_size: 48, corpora: [synthetic-clinic, wikipedia, synthetic-codes]}
  - {method: poincare, edges: [cooccurrence, hierarchy]}
  - {method: word2vec, vector_size: 48, corpora: synthetic-records}
  - {method: supervised, vector_size: 48}
seeds: [1, 2, 3]
benchmarks:
  - {name: umnsrs-similarity, optional: true}
  - {name: umnsrs-relatedness, optional: true}
  - clinical-analogy
  - ws353
  - simlex999
  - google-analogy
segments: {model: glove, label: condition}
timelines: {model: glove, groups: 20, patients: [patient-000003]}
codes: {}
classification: {label: condition}
phenotypes:
  diseases:
    asthma: {code: J45, cases: {condition: asthma}}
    heart-failure: I50
    diabetes: E11
