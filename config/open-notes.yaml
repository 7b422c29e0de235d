# Real, openly licensed text: sample notes beside the literature and general text.
# Run `notevec fetch` first. The results are committed under results/open-notes/.
name: open-notes
corpora:
  notes: {dataset: [mtsamples, aci-bench], public: true}
  literature: {dataset: screening-abstracts, public: true}
  general: {dataset: wikipedia, public: true}
  mimic-codes: {dataset: mimic-iv-demo}
grid:
  - {method: word2vec, corpora: [notes, literature, general]}
  - {method: word2vec, architecture: [skipgram, cbow], window: [5, 20, 40], vector_size: [50, 100], corpora: notes}
  - {method: fasttext, architecture: [skipgram, cbow], corpora: notes}
  - {method: [glove, ppmi-svd], corpora: [notes, literature, general]}
  - {method: random, corpora: notes}
  # gensim with its own defaults
  - {method: word2vec, engine: gensim, architecture: cbow, window: 5, epochs: 5, sample: 0.001, alpha: 0.025, corpora: notes}
  - {method: poincare, edges: [cooccurrence, hierarchy]}
  # A few thousand codes need many more passes than text does.
  - {id: euclidean, method: word2vec, vector_size: [2, 10, 100], sample: 0, epochs: 50, corpora: mimic-codes}
seeds: [1, 2, 3]
benchmarks:
  - umnsrs-similarity
  - umnsrs-relatedness
  - clinical-analogy
  - clinical-retrieval
  - icd10-odd-one-out
  - ws353
  # The defaults were chosen on the next two, and the rest are general or small, so none of them ranks.
  - {name: ehr-relb, rank: false}
  - {name: mayosrs, rank: false}
  - {name: hliaoutakis, rank: false}
  - {name: simlex999, rank: false}
  - {name: google-analogy, rank: false}
neighbours:
  terms: [diabetes, chest pain, aspirin, fracture, depression]
  pairs: [[aspirin, plavix], [kidney, renal], [asthma, fracture]]
  count: 6
  models: 2
segments: {by_specialty: false, label: specialty, representation: [weighted, mean]}
timelines: {}
codes: {}
classification: {label: specialty, baselines: doc2vec}
screening:
  dataset: cohen-ace
  query: effectiveness and safety of ACE inhibitors in hypertension, heart failure and kidney disease
  representations: [tfidf+centred, bow, mean, doc2vec]
phenotypes:
  model: euclidean
  diseases: {heart-failure: ["428", I50], diabetes: ["250", E11], kidney-disease: ["585", N18]}
figures:
  dpi: 200
  maps:
    corpora: notes
    projections: [pca, tsne, umap, isomap, lle, lda]
    terms:
      heart: [angina, myocardial, infarction, arrhythmia, fibrillation, palpitations, stent, coronary, murmur, hypertension, cardiomyopathy, pacemaker, metoprolol, lisinopril, plavix, coumadin, troponin, echocardiogram, tachycardia, cardiac]
      lungs: [asthma, copd, pneumonia, cough, wheezing, dyspnea, emphysema, sputum, bronchitis, albuterol, advair, bronchoscopy, pleural, pneumothorax, inhaler, pulmonary, lung, hemoptysis]
      gut: [nausea, vomiting, diarrhea, constipation, reflux, ulcer, gastritis, colitis, colonoscopy, polyp, omeprazole, nexium, appendicitis, gallbladder, pancreatitis, liver, hepatic, colon, stomach, gastric]
      kidney: [kidney, renal, ureter, bladder, hematuria, dysuria, creatinine, dialysis, prostate, cystoscopy, hydronephrosis, incontinence, nephrectomy, urethra, flomax, nocturia]
      nerves: [stroke, seizure, migraine, headache, dementia, aphasia, tremor, neuropathy, epilepsy, dilantin, keppra, eeg, ataxia, vertigo, brain, cerebral]
      mind: [depression, anxiety, insomnia, bipolar, suicidal, psychosis, hallucinations, mood, zoloft, prozac, lexapro, xanax, schizophrenia, panic]
      bones: [fracture, arthritis, osteoporosis, knee, hip, shoulder, meniscus, ligament, tendon, femur, tibia, arthroplasty, splint, sprain, cartilage, arthroscopy]
    neighbours_of: [diabetes]
    neighbours: 8
    pairs: [[kidney, renal], [liver, hepatic], [lung, pulmonary], [brain, cerebral], [stomach, gastric]]
    zoom: [diabetes, anxiety, meniscus]
