# Model-written facts for synthetic notes; not medical advice.
# Lists run from the most to the least typical. A drug maps to its dose. Spelling is American.
cardiology:
  hypertension: {code: I10, chronic: true, comorbidities: [type 2 diabetes, coronary artery disease, gout],
    symptoms: [high home readings, morning headache, nosebleeds, dizziness, blurred vision, tinnitus],
    findings: [elevated blood pressure, retinal arteriolar narrowing, loud aortic closure, heaving apex],
    tests: [ambulatory monitoring, renal panel, electrocardiogram], drugs: {amlodipine: 5 mg daily, ramipril: 5 mg daily, indapamide: 2.5 mg daily}, advice: [reduce salt, keep a blood pressure diary, exercise regularly]}
  heart failure: {code: I50.9, chronic: true, comorbidities: [coronary artery disease, atrial fibrillation, hypertension],
    symptoms: [orthopnea, ankle swelling, shortness of breath, waking breathless, weight gain, fatigue],
    findings: [pitting edema, raised jugular venous pressure, basal crackles, third heart sound],
    tests: [natriuretic peptide, echocardiogram, renal panel], drugs: {furosemide: 40 mg daily, spironolactone: 25 mg daily, bisoprolol: 2.5 mg daily}, advice: [weigh every morning, restrict fluids, reduce salt]}
  atrial fibrillation: {code: I48.91, chronic: true, comorbidities: [hypertension, heart failure, hyperthyroidism],
    symptoms: [palpitations, fluttering heartbeat, skipped beats, dizziness, shortness of breath, fatigue],
    findings: [irregularly irregular pulse, tachycardia, pulse deficit, variable first heart sound],
    tests: [holter monitor, electrocardiogram, thyroid function], drugs: {apixaban: 5 mg twice daily, bisoprolol: 5 mg daily, digoxin: 125 mcg daily}, advice: [report any bleeding, limit caffeine, limit alcohol]}
  coronary artery disease: {code: I25.118, chronic: true, comorbidities: [hypertension, type 2 diabetes],
    symptoms: [exertional angina, chest pain, jaw ache, left arm heaviness, sweating, shortness of breath],
    findings: [xanthelasma, corneal arcus, weak pedal pulses, fourth heart sound],
    tests: [stress test, lipid panel, coronary angiogram], drugs: {atorvastatin: 80 mg at night, aspirin: 75 mg daily, nitroglycerin: 400 mcg as needed}, advice: [attend cardiac rehabilitation, stop smoking, eat a mediterranean diet]}
  aortic stenosis: {code: I35.0, chronic: true, comorbidities: [hypertension, heart failure],
    symptoms: [syncope, lightheadedness on effort, declining stamina, chest pain, shortness of breath, dizziness],
    findings: [ejection systolic murmur, slow rising carotid upstroke, precordial thrill, heaving apex],
    tests: [echocardiogram, valve calcium score, coronary angiogram], drugs: {furosemide: 20 mg daily, atorvastatin: 20 mg at night}, advice: [discuss valve replacement, avoid strenuous exertion, keep good dental hygiene]}
pulmonology:
  asthma: {code: J45.909, chronic: true, comorbidities: [atopic dermatitis, gastroesophageal reflux],
    symptoms: [wheeze, chest tightness, nocturnal cough, pollen sensitivity, shortness of breath, sneezing],
    findings: [polyphonic wheeze, reduced peak flow, nasal polyps, prolonged expiration],
    tests: [spirometry, exhaled nitric oxide, eosinophil count], drugs: {budesonide: 200 mcg twice daily, albuterol: 2 puffs as needed, montelukast: 10 mg at night}, advice: [follow the written action plan, check inhaler technique, avoid triggers]}
  chronic obstructive pulmonary disease: {code: J44.9, chronic: true, comorbidities: [coronary artery disease, osteoporosis, heart failure],
    symptoms: [daily sputum, shortness of breath, winter bronchitis, heavy tobacco use, wheeze, cough],
    findings: [barrel chest, pursed lip breathing, prolonged expiration, cyanosis],
    tests: [spirometry, arterial blood gas, chest radiograph], drugs: {tiotropium: 18 mcg daily, albuterol: 2 puffs as needed, prednisolone: 30 mg daily}, advice: [stop smoking, attend pulmonary rehabilitation, check inhaler technique]}
  pneumonia: {code: J18.9, chronic: false, comorbidities: [chronic obstructive pulmonary disease, type 2 diabetes],
    symptoms: [fever, rusty sputum, rigors, cough, pleuritic pain, malaise],
    findings: [bronchial breathing, dullness to percussion, basal crackles, tachypnea],
    tests: [chest radiograph, sputum culture, complete blood count], drugs: {amoxicillin: 500 mg three times daily, clarithromycin: 500 mg twice daily, doxycycline: 100 mg daily}, advice: [finish the antibiotic course, drink plenty of fluids, rest at home]}
  pulmonary embolism: {code: I26.99, chronic: false, comorbidities: [obesity, heart failure],
    symptoms: [sudden breathlessness, pleuritic pain, hemoptysis, calf swelling, prolonged immobility, syncope],
    findings: [calf tenderness, hypoxia, tachycardia, pleural rub],
    tests: [pulmonary angiogram, d-dimer, leg ultrasound], drugs: {rivaroxaban: 15 mg twice daily, apixaban: 10 mg twice daily, enoxaparin: 80 mg twice daily}, advice: [report any bleeding, stay mobile on long journeys, carry an anticoagulant card]}
  sleep apnea: {code: G47.33, chronic: true, comorbidities: [obesity, hypertension, atrial fibrillation],
    symptoms: [snoring, daytime sleepiness, witnessed apneas, morning headache, nocturia, fatigue],
    findings: [crowded oropharynx, large neck circumference, enlarged tonsils, retrognathia],
    tests: [polysomnography, overnight oximetry, epworth score], drugs: {fluticasone: 50 mcg daily, solriamfetol: 75 mg daily}, advice: [wear the airway pressure mask nightly, lose weight, avoid driving when drowsy]}
gastroenterology:
  gastroesophageal reflux: {code: K21.9, chronic: true, comorbidities: [obesity, asthma],
    symptoms: [heartburn, acid regurgitation, belching, hoarseness, chest pain, nausea],
    findings: [dental erosions, epigastric tenderness, pharyngeal erythema, halitosis],
    tests: [gastroscopy, esophageal manometry, helicobacter antigen], drugs: {omeprazole: 20 mg daily, famotidine: 20 mg twice daily, alginate: 10 ml as needed}, advice: [raise the head of the bed, avoid late meals, lose weight]}
  irritable bowel syndrome: {code: K58.9, chronic: true, comorbidities: [generalized anxiety, migraine],
    symptoms: [bloating, alternating bowel habit, abdominal pain, flatulence, constipation, diarrhea],
    findings: [gaseous distension, tender sigmoid colon, active bowel sounds, tympanic abdomen],
    tests: [celiac serology, fecal calprotectin, complete blood count], drugs: {mebeverine: 135 mg three times daily, psyllium: 3.5 g twice daily, loperamide: 2 mg as needed}, advice: [try a low fodmap diet, keep a food diary, manage stress]}
  crohn disease: {code: K50.90, chronic: true, comorbidities: [psoriasis, osteoporosis],
    symptoms: [diarrhea, bloody stools, mouth ulcers, abdominal pain, weight loss, fever],
    findings: [right iliac fossa mass, perianal fistula, pallor, erythema nodosum],
    tests: [colonoscopy, fecal calprotectin, enterography], drugs: {azathioprine: 100 mg daily, adalimumab: 40 mg fortnightly, budesonide: 9 mg daily}, advice: [see the dietitian, stop smoking, keep vaccinations current]}
  cirrhosis: {code: K74.60, chronic: true, comorbidities: [alcohol dependence, type 2 diabetes],
    symptoms: [jaundice, increasing girth, easy bruising, confusion, itching, ankle swelling],
    findings: [ascites, spider nevi, splenomegaly, palmar erythema],
    tests: [liver panel, elastography, abdominal ultrasound], drugs: {spironolactone: 100 mg daily, lactulose: 20 ml twice daily, carvedilol: 6.25 mg daily}, advice: [abstain from alcohol, reduce salt, eat enough protein]}
  gallstones: {code: K80.20, chronic: false, comorbidities: [obesity, type 2 diabetes],
    symptoms: [biliary colic, fatty food intolerance, vomiting, nausea, abdominal pain, shoulder blade ache],
    findings: [right upper quadrant tenderness, subcostal guarding, epigastric tenderness, scleral icterus],
    tests: [abdominal ultrasound, liver panel, lipase], drugs: {diclofenac: 50 mg as needed, ondansetron: 4 mg as needed, ursodiol: 300 mg twice daily}, advice: [discuss cholecystectomy, eat a low fat diet, drink plenty of fluids]}
endocrinology:
  type 2 diabetes: {code: E11.9, chronic: true, comorbidities: [hypertension, obesity, coronary artery disease],
    symptoms: [thirst, polyuria, high glucose readings, blurred vision, nocturia, fatigue],
    findings: [glycosuria, acanthosis nigricans, central adiposity, weak pedal pulses],
    tests: [glycated hemoglobin, urine albumin, retinal screening], drugs: {metformin: 1000 mg twice daily, empagliflozin: 10 mg daily, insulin glargine: 20 units at night}, advice: [cut refined carbohydrates, inspect the feet daily, exercise regularly]}
  hypothyroidism: {code: E03.9, chronic: true, comorbidities: [depression, obesity],
    symptoms: [cold intolerance, constipation, weight gain, fatigue, hair thinning, dry skin],
    findings: [delayed reflexes, bradycardia, periorbital puffiness, goiter],
    tests: [thyroid function, peroxidase antibodies, lipid panel], drugs: {levothyroxine: 75 mcg daily, liothyronine: 5 mcg daily}, advice: [take tablets before breakfast, separate iron from the dose, exercise regularly]}
  hyperthyroidism: {code: E05.90, chronic: true, comorbidities: [atrial fibrillation, osteoporosis],
    symptoms: [heat intolerance, weight loss, palpitations, sweating, tremor, irritability],
    findings: [lid lag, goiter, exophthalmos, tachycardia],
    tests: [thyroid function, receptor antibodies, uptake scan], drugs: {methimazole: 15 mg daily, propranolol: 40 mg three times daily}, advice: [report a sore throat urgently, discuss radioiodine, limit caffeine]}
  osteoporosis: {code: M81.0, chronic: true, comorbidities: [rheumatoid arthritis, hyperthyroidism],
    symptoms: [height loss, stooped posture, back pain, brittle bones, falls, fear of tripping],
    findings: [thoracic kyphosis, vertebral tenderness, frail build, unsteady gait],
    tests: [bone densitometry, serum calcium, spine radiograph], drugs: {alendronate: 70 mg weekly, cholecalciferol: 800 units daily, denosumab: 60 mg twice yearly}, advice: [do weight bearing exercise, remove trip hazards, eat more dairy]}
  obesity: {code: E66.9, chronic: true, comorbidities: [type 2 diabetes, sleep apnea, knee osteoarthritis],
    symptoms: [weight gain, food cravings, evening snacking, failed diets, snoring, knee pain],
    findings: [raised body mass index, central adiposity, large neck circumference, intertrigo],
    tests: [lipid panel, glycated hemoglobin, liver panel], drugs: {semaglutide: 1 mg weekly, orlistat: 120 mg three times daily}, advice: [reduce portion sizes, see the dietitian, exercise regularly]}
neurology:
  migraine: {code: G43.909, chronic: true, comorbidities: [depression, irritable bowel syndrome],
    symptoms: [throbbing headache, photophobia, visual aura, nausea, phonophobia, dizziness],
    findings: [scalp allodynia, pericranial tenderness, tight trapezius, pallor],
    tests: [disability questionnaire, brain imaging, inflammatory markers], drugs: {sumatriptan: 50 mg as needed, propranolol: 80 mg daily, topiramate: 50 mg at night}, advice: [keep a headache diary, avoid triggers, keep regular sleep hours]}
  epilepsy: {code: G40.909, chronic: true, comorbidities: [depression, migraine],
    symptoms: [seizures, blackouts, limb jerking, confusion, incontinence, blank spells],
    findings: [bitten tongue, postictal drowsiness, facial bruising, nystagmus],
    tests: [electroencephalogram, brain imaging, drug levels], drugs: {levetiracetam: 500 mg twice daily, lamotrigine: 100 mg twice daily, carbamazepine: 200 mg twice daily}, advice: [stop driving, avoid swimming alone, keep regular sleep hours]}
  parkinson disease: {code: G20.A1, chronic: true, comorbidities: [depression, osteoporosis],
    symptoms: [tremor, slowness, small handwriting, falls, constipation, drooling],
    findings: [cogwheel rigidity, bradykinesia, shuffling gait, masked facies],
    tests: [dopamine transporter scan, cognitive screen, brain imaging], drugs: {levodopa: 100 mg three times daily, ropinirole: 2 mg three times daily, rasagiline: 1 mg daily}, advice: [attend speech therapy, attend physical therapy, remove trip hazards]}
  multiple sclerosis: {code: G35.D, chronic: true, comorbidities: [depression, hypothyroidism],
    symptoms: [double vision, limb weakness, bladder urgency, numbness, fatigue, blurred vision],
    findings: [spasticity, optic disc pallor, brisk reflexes, nystagmus],
    tests: [brain imaging, lumbar puncture, evoked potentials], drugs: {ocrelizumab: 600 mg twice yearly, baclofen: 10 mg three times daily, interferon: 30 mcg weekly}, advice: [pace activities, avoid overheating, attend physical therapy]}
  peripheral neuropathy: {code: G62.9, chronic: true, comorbidities: [type 2 diabetes, alcohol dependence],
    symptoms: [burning feet, tingling toes, numbness, poor balance, shooting pains, falls],
    findings: [stocking sensory loss, diminished ankle jerks, impaired vibration sense, unsteady gait],
    tests: [nerve conduction studies, cobalamin level, glycated hemoglobin], drugs: {gabapentin: 300 mg three times daily, duloxetine: 60 mg daily, amitriptyline: 25 mg at night}, advice: [inspect the feet daily, wear cushioned shoes, limit alcohol]}
rheumatology:
  rheumatoid arthritis: {code: M06.9, chronic: true, comorbidities: [osteoporosis, coronary artery disease],
    symptoms: [morning stiffness, swollen knuckles, weak grip, joint pain, fatigue, dry eyes],
    findings: [symmetrical synovitis, ulnar deviation, elbow nodules, joint effusion],
    tests: [rheumatoid factor, inflammatory markers, hand radiograph], drugs: {methotrexate: 15 mg weekly, sulfasalazine: 1 g twice daily, adalimumab: 40 mg fortnightly}, advice: [do hand exercises, keep vaccinations current, pace activities]}
  knee osteoarthritis: {code: M17.9, chronic: true, comorbidities: [obesity, hypertension],
    symptoms: [knee pain, difficulty on stairs, grinding, giving way, joint pain, morning stiffness],
    findings: [crepitus, bony enlargement, quadriceps wasting, joint effusion],
    tests: [knee radiograph, gait assessment], drugs: {acetaminophen: 1 g as needed, naproxen: 250 mg twice daily, duloxetine: 30 mg daily}, advice: [strengthen the thigh muscles, lose weight, use a walking stick]}
  gout: {code: M10.9, chronic: true, comorbidities: [hypertension, obesity, alcohol dependence],
    symptoms: [big toe pain, sudden nocturnal attacks, podagra, joint pain, limping, fever],
    findings: [hot red metatarsophalangeal joint, tophi, olecranon bursitis, joint effusion],
    tests: [serum urate, joint aspiration, renal panel], drugs: {allopurinol: 300 mg daily, colchicine: 500 mcg twice daily, naproxen: 500 mg twice daily}, advice: [avoid shellfish and offal, limit alcohol, drink plenty of fluids]}
  systemic lupus: {code: M32.9, chronic: true, comorbidities: [hypothyroidism, hypertension],
    symptoms: [photosensitivity, mouth ulcers, hair thinning, joint pain, fatigue, pleuritic pain],
    findings: [malar rash, patchy alopecia, livedo reticularis, lymphadenopathy],
    tests: [antinuclear antibodies, complement levels, urine albumin], drugs: {hydroxychloroquine: 200 mg twice daily, prednisolone: 10 mg daily, mycophenolate: 1 g twice daily}, advice: [use sunscreen, have yearly eye checks, pace activities]}
  ankylosing spondylitis: {code: M45.9, chronic: true, comorbidities: [crohn disease, psoriasis],
    symptoms: [back pain, alternating buttock ache, morning stiffness, heel soreness, uveitis, fatigue],
    findings: [sacroiliac tenderness, restricted lumbar flexion, reduced chest expansion, enthesitis],
    tests: [pelvic imaging, tissue typing, inflammatory markers], drugs: {naproxen: 500 mg twice daily, etanercept: 50 mg weekly, secukinumab: 150 mg monthly}, advice: [stretch the spine daily, attend physical therapy, stop smoking]}
dermatology:
  psoriasis: {code: L40.0, chronic: true, comorbidities: [obesity, depression, ankylosing spondylitis],
    symptoms: [thick scaly patches, flaking scalp, itching, crumbling nails, joint pain, rash],
    findings: [silvery plaques, nail pitting, extensor scaling, erythema],
    tests: [severity index, liver panel, skin biopsy], drugs: {calcipotriol: 50 mcg/g daily, betamethasone: 0.1% daily, methotrexate: 15 mg weekly}, advice: [attend phototherapy, apply emollients, limit alcohol]}
  atopic dermatitis: {code: L20.9, chronic: true, comorbidities: [asthma, insomnia],
    symptoms: [itching, dry skin, scratching overnight, weeping patches, rash, sneezing],
    findings: [flexural eczema, lichenification, excoriations, erythema],
    tests: [patch testing, skin swab, eosinophil count], drugs: {hydrocortisone: 1% twice daily, tacrolimus: 0.1% twice daily, dupilumab: 300 mg fortnightly}, advice: [apply emollients, use a soap substitute, wear cotton clothing]}
  acne: {code: L70.0, chronic: true, comorbidities: [depression, generalized anxiety],
    symptoms: [facial spots, oily skin, blackheads, painful lumps, embarrassment, rash],
    findings: [comedones, pustules, pitted scarring, inflamed papules],
    tests: [lipid panel, androgen levels, liver panel], drugs: {adapalene: 0.1% at night, doxycycline: 100 mg daily, isotretinoin: 40 mg daily}, advice: [use a gentle cleanser, avoid picking, use sunscreen]}
  cellulitis: {code: L03.90, chronic: false, comorbidities: [type 2 diabetes, obesity],
    symptoms: [spreading redness, painful shin, fever, calf swelling, rigors, malaise],
    findings: [warm indurated skin, lymphangitis, erythema, pitting edema],
    tests: [complete blood count, inflammatory markers, skin swab], drugs: {cephalexin: 500 mg three times daily, clindamycin: 300 mg three times daily, doxycycline: 100 mg twice daily}, advice: [elevate the leg, mark the border, finish the antibiotic course]}
  urticaria: {code: L50.9, chronic: false, comorbidities: [hypothyroidism, asthma],
    symptoms: [hives, fleeting welts, itching, lip swelling, rash, flushing],
    findings: [raised wheals, dermographism, angioedema, excoriations],
    tests: [allergy testing, thyroid function, complete blood count], drugs: {cetirizine: 10 mg daily, fexofenadine: 180 mg daily, omalizumab: 300 mg monthly}, advice: [avoid triggers, apply cool compresses, keep a food diary]}
psychiatry:
  depression: {code: F32.9, chronic: true, comorbidities: [generalized anxiety, insomnia, alcohol dependence],
    symptoms: [low mood, anhedonia, hopelessness, guilt, poor sleep, fatigue],
    findings: [flat affect, tearfulness, psychomotor slowing, poor eye contact],
    tests: [mood questionnaire, suicide risk assessment, thyroid function], drugs: {sertraline: 100 mg daily, fluoxetine: 20 mg daily, mirtazapine: 30 mg at night}, advice: [schedule enjoyable activities, start cognitive behavioral therapy, exercise regularly]}
  generalized anxiety: {code: F41.1, chronic: true, comorbidities: [depression, irritable bowel syndrome],
    symptoms: [constant worry, restlessness, panic, palpitations, irritability, poor sleep],
    findings: [fidgeting, tense posture, clammy palms, tachycardia],
    tests: [anxiety questionnaire, thyroid function, electrocardiogram], drugs: {escitalopram: 10 mg daily, sertraline: 50 mg daily, buspirone: 10 mg twice daily}, advice: [practice breathing exercises, start cognitive behavioral therapy, limit caffeine]}
  bipolar disorder: {code: F31.9, chronic: true, comorbidities: [alcohol dependence, hypothyroidism],
    symptoms: [elation, racing thoughts, overspending, mood swings, irritability, poor sleep],
    findings: [pressured speech, grandiosity, flight of ideas, distractibility],
    tests: [drug levels, renal panel, mood questionnaire], drugs: {lithium: 800 mg at night, quetiapine: 300 mg at night, lamotrigine: 200 mg daily}, advice: [agree a relapse plan, keep regular sleep hours, limit alcohol]}
  alcohol dependence: {code: F10.20, chronic: true, comorbidities: [cirrhosis, depression, peripheral neuropathy],
    symptoms: [morning drinking, withdrawal shakes, alcohol cravings, blackouts, sweating, guilt],
    findings: [smell of alcohol, hepatomegaly, coarse tremor, palmar erythema],
    tests: [liver panel, drinking questionnaire, complete blood count], drugs: {thiamine: 100 mg daily, naltrexone: 50 mg daily, acamprosate: 666 mg three times daily}, advice: [arrange supervised detoxification, join a support group, stop driving]}
  insomnia: {code: F51.01, chronic: true, comorbidities: [generalized anxiety, depression],
    symptoms: [lying awake, frequent awakenings, poor sleep, daytime sleepiness, poor concentration, fatigue],
    findings: [yawning, dark circles, weary appearance, distractibility],
    tests: [sleep diary, actigraphy, epworth score], drugs: {melatonin: 2 mg at night, zolpidem: 5 mg at night, trazodone: 50 mg at night}, advice: [avoid screens at bedtime, keep regular sleep hours, limit caffeine]}
