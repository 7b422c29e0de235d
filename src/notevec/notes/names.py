"""What hospitals call their columns, and how names are matched."""

import re
import unicodedata

# The likeliest name first.
ROLE_NAMES = {
    "text": "text note_text note notes transcription report_text report clinical_note document_text body content "
    "narrative abstract texto texte tekst",
    "id": "note_id row_id document_id doc_id report_id id",
    "patient": "patient subject_id patient_id person_id pat_id mrn pat_mrn_id patient_number patient_num record_id",
    "visit": "visit hadm_id visit_id encounter_id visit_occurrence_id encounter admission_id pat_enc_csn_id csn",
    "date": "date chartdate charttime note_date note_datetime visit_date encounter_date date_of_service "
    "service_date admittime datetime timestamp",
    "specialty": "specialty medical_specialty speciality department service",
    "doctor": "doctor doctor_id cgid provider_id provider author_id author physician clinician",
    "codes": "codes icd10 icd_codes icd_code icd10_codes icd9_code icd diagnosis_codes code",
}
CODE_SYSTEM_NAMES = "code_system icd_version vocabulary_id"


def folded(text: str) -> str:
    """The same for the ways in which people type one name."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def column_key(name: str) -> str:
    return re.sub(r"[\s_.\ufeff-]+", "", name).casefold()


_ROLES = {column_key(name): role for role, names in ROLE_NAMES.items() for name in names.split()}


def role_of(column: str) -> str | None:
    return _ROLES.get(column_key(column))
