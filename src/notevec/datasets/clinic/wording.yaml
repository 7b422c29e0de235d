# Model-written wording for synthetic notes. A {slot} takes a number, a placeholder or one of the words below.
templates:
  opening: ["{age} year old {sex} seen in clinic", "{name} is a {age} year old {sex} referred from {hospital}",
    "Thank you for referring this pleasant {age} year old {sex}", "Seen on {date}, {sex} aged {age}",
    "Patient {name}, age {age}, attends with a {relative}", "I had the pleasure of meeting {name}, aged {age}, today"]
  symptoms: ["Complains of {items} for {few} {period}", "Reports {items}", "Presents with {items}, {course}",
    "Describes {items} over the past {few} {period}", "Troubled by {items}, {course}"]
  aside: ["Also mentions {items}", "Occasional {items}", "Some {items} at times", "Has noticed {items} too"]
  denied: ["Denies {items}", "No {items}", "Patient denies {items}", "Negative for {items}"]
  past: ["Past medical history of {items}", "Known {items}", "Background of {items}", "Previously diagnosed with {items}"]
  medication: ["Takes {items}", "Currently on {items}", "Medication includes {items}"]
  vitals: ["Blood pressure {pressure}, heart rate {pulse}", "BP {pressure} mmHg, pulse {pulse}, temperature {temperature}",
    "Weight {weight} kg, blood pressure {pressure}", "Vitals {pressure}, {pulse} bpm, saturation {saturation}%"]
  findings: ["On examination {items}", "Notable for {items}", "I found {items}", "Signs include {items}", "{items} noted"]
  absent: ["No {items}", "No evidence of {items}", "There is no {items}", "No sign of {items}"]
  impression: ["Impression is {items}", "Consistent with {items}", "Treat as {items}", "Likely {items}"]
  tests: ["Order {items}", "Check {items}", "Arrange {items}", "Requested {items}"]
  exclusion: ["Rule out {items}", "Need to exclude {items}", "Differential includes {items}"]
  start: ["Start {items}", "Prescribed {items}", "Commence {items}", "Trial of {items}"]
  continue: ["Continue {items}", "Remain on {items}", "Renew {items}"]
  advice: ["Advised to {items}", "Should {items}", "Encouraged to {items}", "Counseled to {items}"]
  closing: ["Follow up in {few} {period}", "Review on {date}", "Return in {few} {period} or sooner if worse",
    "Letter copied to {name} at {hospital}", "Questions answered, leaflet given, next appointment {date}"]
social: ["Worked as a {job} for {few} years", "Lives with a {relative} near the {place}", "Enjoys {hobby} and {hobby}",
  "A {relative} who is a {job} helps with {chore}", "Recently traveled to {country} with a {relative}",
  "Keeps a {pet} and spends weekends {hobby}", "Finds {chore} harder since {event}", "Favorite meals include {food} and {food}",
  "Usually walks to the {place} on {weekday}", "Has been busy with {event} since {month}", "Grew up in {country}, trained as a {job}",
  "Hopes to resume {hobby} before {month}", "Volunteers at the {place} every {weekday}", "Came by {transport} from the {place}"]
normal: [Alert and oriented, Looks comfortable at rest, Well hydrated and nourished, Trachea central, Neck supple,
  Pupils equal and reactive, Capillary refill prompt, Cooperative throughout, Appropriately dressed, Mucous membranes moist]
words:
  period: days weeks months
  course: worsening improving intermittent persistent unchanged fluctuating
  weekday: Monday Tuesday Wednesday Thursday Friday Saturday Sunday
  month: January February March April May June July August September October November December
  relative: partner spouse sister brother cousin friend neighbor roommate colleague niece nephew sibling companion
  transport: bus train taxi bicycle tram ferry car motorcycle scooter coach subway van
  pet: dog cat rabbit parrot horse hamster tortoise goldfish puppy kitten pony goat canary ferret lizard donkey
  job: >-
    teacher plumber nurse farmer baker carpenter lawyer driver chef cashier mechanic painter librarian soldier pilot
    tailor butcher banker journalist musician dentist pharmacist secretary welder miner gardener cleaner waiter barber
    florist programmer designer scientist firefighter builder manager clerk porter sailor translator photographer
    receptionist surveyor roofer jeweler locksmith courier lecturer dancer writer shopkeeper janitor machinist
  place: >-
    library church market school park harbor river station museum theater bakery supermarket beach forest lake
    university factory stadium cinema mosque temple bridge airport cafe restaurant gym pool village canal castle
    allotment shelter nursery gallery playground farm mill square cathedral college hotel zoo orchard meadow
  hobby: >-
    gardening fishing knitting reading painting cycling swimming hiking dancing singing baking sewing camping sailing
    bowling golfing skiing birdwatching woodworking drawing writing jogging rowing climbing quilting skating surfing
    kayaking sketching acting drumming weaving beekeeping stargazing sculpting juggling foraging fencing boxing
  chore: >-
    shopping cooking laundry ironing vacuuming dusting paperwork childcare budgeting mowing tidying recycling
    decorating sweeping mopping weeding banking errands repairs dishwashing
  event: >-
    retirement redundancy divorce bereavement relocation renovations exams harvest graduation promotion overtime
    auditions rehearsals interviews flooding fundraising elections training travel remarriage adoption litigation
  food: >-
    pasta rice soup salad chicken salmon curry pizza noodles porridge toast eggs cheese potatoes beans lentils steak
    sausages pancakes dumplings yogurt apples bananas oranges berries tomatoes mushrooms spinach carrots chocolate
    biscuits sandwiches stew lamb tofu tuna omelets cereal peaches grapes
  country: >-
    Spain France Italy Germany Poland Greece Portugal Ireland Scotland Wales Canada Mexico Brazil Peru India China
    Japan Vietnam Thailand Egypt Kenya Nigeria Ghana Morocco Turkey Norway Sweden Australia Jamaica Pakistan
abbreviations: {shortness of breath: SOB, chest pain: CP, blood pressure: BP, heart rate: HR, patient: pt, year old: y/o,
  complains of: c/o, past medical history: PMH, on examination: O/E, follow up: f/u, twice daily: bid,
  three times daily: tid, as needed: prn, at night: qhs, hypertension: HTN, type 2 diabetes: T2DM, heart failure: CHF,
  atrial fibrillation: AF, coronary artery disease: CAD, chronic obstructive pulmonary disease: COPD,
  gastroesophageal reflux: GERD, irritable bowel syndrome: IBS, multiple sclerosis: MS, rheumatoid arthritis: RA,
  systemic lupus: SLE, pulmonary embolism: PE, electrocardiogram: ECG, electroencephalogram: EEG, echocardiogram: echo,
  chest radiograph: CXR, complete blood count: CBC, thyroid function: TFTs, liver panel: LFTs, glycated hemoglobin: HbA1c,
  jugular venous pressure: JVP, right upper quadrant: RUQ, body mass index: BMI, abdominal: abd}
synonyms: {shortness of breath: dyspnea, fatigue: tiredness, fever: pyrexia, itching: pruritus, syncope: fainting,
  vomiting: emesis, sweating: diaphoresis, joint pain: arthralgia, back pain: backache, seizures: convulsions,
  nosebleeds: epistaxis, thirst: polydipsia, double vision: diplopia, crackles: rales, dizziness: giddiness,
  erythema: redness, dry skin: xerosis, sputum: phlegm, heartburn: pyrosis, rigors: chills, rash: eruption,
  sleepiness: somnolence, tingling: prickling, radiograph: x-ray, low mood: sadness}
british: {edema: oedema, angioedema: angio-oedema, diarrhea: diarrhoea, dyspnea: dyspnoea, orthopnea: orthopnoea,
  apnea: apnoea, apneas: apnoeas, tachypnea: tachypnoea, hemoptysis: haemoptysis, hemoglobin: haemoglobin, fecal: faecal,
  celiac: coeliac, esophageal: oesophageal, gastroesophageal: gastro-oesophageal, goiter: goitre, nevi: naevi,
  generalized: generalised, behavioral: behavioural, counseled: counselled, traveled: travelled, favorite: favourite,
  neighbor: neighbour, harbor: harbour, theater: theatre, jeweler: jeweller, practice: practise, albuterol: salbutamol,
  acetaminophen: paracetamol, cephalexin: cefalexin, physical therapy: physiotherapy, GERD: GORD, CBC: FBC}
