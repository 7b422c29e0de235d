# The default study. It needs no network and no data folder, and shows that the pipeline works:
# its clinical text is synthetic, so its scores say nothing about real notes.
name: demo
corpora:
  synthetic-clinic: {dataset: synthetic-clinic, public: true}
  wikipedia: {dataset: wikipedia, public: true}
grid:
  - {method: word2vec, architecture: [skipgram, cbow], vector_size: 48}
  - {method: fasttext, architecture: [skipgram, cbow], vector_size: 48, corpora: [synthetic-clinic]}
  - {method: glove, vector_size: 48}
seeds: [1, 2, 3]
benchmarks:
  - {name: umnsrs-similarity, optional: true}
  - {name: umnsrs-relatedness, optional: true}
  - clinical-analogy
  - ws353
  - simlex999
  - google-analogy
