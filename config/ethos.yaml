# The ETHOS study on open notes: its cleaning, its four axes and its tables. Run `notevec fetch` first.
# Each axis holds the paper's winning value and a smaller one; the other parameters are gensim's defaults.
name: ethos
corpora:
  notes:
    dataset: [mtsamples, aci-bench]
    public: true
    clean: {preset: ethos, phrases: {passes: 2}}  # two passes give phrases of up to four words
grid:
  - method: word2vec
    architecture: cbow
    min_count: [2, 5]
    window: [5, 20]
    vector_size: [100, 300]
    epochs: [5, 100]
    sample: 0.001
    alpha: 0.025
seeds: [1, 2, 3]
benchmarks: [ws353, simlex999, umnsrs-similarity, google-analogy]
neighbours:
  terms: [fever, heart failure, coronary artery disease, chronic obstructive pulmonary disease]
  pairs: [[fever, chills], [fever, fracture], [pneumonia, cough], [insulin, diabetes]]
  models: 1
