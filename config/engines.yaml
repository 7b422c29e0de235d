# Every engine, and an encoder, beside the native trainers. It needs the extras fasttext, parse and minilm,
# spaCy's en_core_web_sm, `notevec fetch mtsamples umnsrs-similarity minilm`, and conda:
#   notevec run engines --sdm conda
name: engines
corpora:
  notes: {dataset: mtsamples, public: true}
grid:
  - {method: word2vec, engine: [native, gensim]}
  - {method: word2vec, engine: gensim, architecture: cbow, hs: 1}
  - {method: fasttext, engine: [native, fasttext], architecture: cbow}
  - {method: glove, engine: [native, glove-python]}
  - {method: dependency}
references:
  minilm: {dataset: minilm}
seeds: [1]
benchmarks: [umnsrs-similarity, clinical-analogy]
figures: {maps: {projections: []}}
