"""Patterns for de-identification placeholders and for plain identifiers, in RE2's syntax.

RE2 takes linear time on any input. Where a pattern has a group, that group is kept before the mask.
"""

PLACEHOLDER = "<deid>"

_KINDS = "NAME|PATIENT|DOCTOR|PERSON|DATE|AGE|HOSPITAL|LOCATION|ADDRESS|CITY|PHONE|EMAIL|ID|MRN|PHI|REDACTED|REMOVED"
PLACEHOLDERS = "|".join(
    [
        r"\[\*\*[^\[\]]*\*\*\]",  # MIMIC-III
        r"___+",  # MIMIC-IV
        r"\*\*[A-Z][A-Z-]+\[[^\[\]]*\]",  # De-ID
        rf"[\[<{{]+(?i:{_KINDS})[A-Z0-9_-]*[\]>}}]+",
        r"\bXXXX+\b",
    ]
)

_GAP = r"(?:[ \t]+\n?|\n)[ \t]*"  # a line may be wrapped anywhere
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|"
    r"octubre|noviembre|diciembre|janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|"
    r"décembre)"
)
_NAMED_MONTH = (
    "(?:January|February|March|April|May|June|July|August|September|October|November|December|"
    "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)"
)
_DAY, _YEAR = r"(?:[012]?\d|3[01])", r"(?:19|2[012])\d\d"
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th)?"
_DATES = [
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?(?:T[\d:]+Z?)?",
    rf"{_DAY}/{_DAY}/(?:{_YEAR}|\d\d)|{_DAY}-{_DAY}-(?:{_YEAR}|\d\d)|{_DAY}\.{_DAY}\.{_YEAR}|\d\d\.[01]\d\.\d\d",
    rf"(?:0?[1-9]|1[012])/{_YEAR}",
    rf"(?i:{_ORDINAL}(?:{_GAP}(?:(?:of|de){_GAP})?|[-/])?{_MONTH}\.?,?(?:{_GAP}(?:de{_GAP})?{_YEAR}|[-/]?\d\d(?:\d\d)?))",
    rf"(?i:{_MONTH}\.?{_GAP}(?:{_ORDINAL},?{_GAP}|(?:of|de){_GAP})?{_YEAR})",
    # Without a year only a capital tells the month from "2 may" and "dec 10".
    rf"{_NAMED_MONTH}\.?{_GAP}{_ORDINAL}|{_ORDINAL}{_GAP}(?:of{_GAP})?{_NAMED_MONTH}",
]

_PHONES = [
    r"(?:\+?\b1[ .-]?)?(?:\(\d{3}\) ?|\b\d{3}[.-])\d{3}[ .-]\d{4}\b",
    r"\b\d{3} \d{3}[ -]\d{4}\b",
    r"\b[2-9]\d\d-\d{3}[1-9]\b",  # a range such as 500-1000 ends on a round number
    r"\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}\b",
    r"\b0\d{2,4} \d{3,4} ?\d{3,4}\b|\b0\d(?:[ .]\d\d){4}\b",
]
_PHONE_LABEL = r"\b(?i:phone|telephone|tel|fax|pager|mobile)[.:# ]+"
_RECORD_LABEL = (
    r"\b(?:(?i:mrn|ssn|nhs|nhc|acct|account|accession|medical record|record|unit|patient|member|chart|hospital) ?"
    r"(?:#|(?i:number|no\.?|id)\b)|(?i:mrn|ssn|nhc)|MR ?#|ID)[.:# ]*"
)
_RECORD_NUMBER = r"[A-Za-z]{0,4}-?\d[\d-]{2,}[A-Za-z\d-]*(?: \d{3,4}\b)*"

_LETTER = r"[A-Za-z\x{c0}-\x{52f}\x{1e00}-\x{1eff}]"
_CAPITAL = r"[A-Z\x{c0}-\x{de}\x{100}-\x{17f}\x{391}-\x{3a9}\x{400}-\x{42f}]"
_REST = rf"(?:{_LETTER}|['-]{_LETTER})"
_PARTICLES = r"(?:(?:van|von|de|del|der|den|di|da|du|la|le|bin|al|el)[ -])*"
_WORD = rf"{_PARTICLES}{_CAPITAL}{_REST}+"
_INITIALS = rf"(?:{_CAPITAL}(?:\. ?| ))*"
_MIXED = rf"{_INITIALS}{_PARTICLES}{_CAPITAL}{_REST}*[a-z\x{{df}}-\x{{17f}}]{_REST}*"
_NAME = rf"{_INITIALS}{_WORD}(?:(?: {_MIXED}|\n{_CAPITAL}[a-z]{_REST}+){{1,2}}| {_INITIALS}{_CAPITAL}{_REST}{{3,}})?"
_TITLES = (
    r"Drs?|DRS?|Dra|Mr|Mrs|MRS|Ms|Mx|Miss|Prof|PROF|Professor|Doctor|Doctora|Nurse|Sra?|Srta|Mme|Mlle|Herr|Frau|Pani?"
)
_NAME_LABEL = r"(?i:name|signed|(?:signed|dictated|authored|cosigned) by|attending|surgeon)"

_NAMES = [
    rf"(\b(?:{_TITLES})(?:\.|\.?{_GAP})|\b(?i:signed|dictated) by (?:(?:{_TITLES})\.?{_GAP})?){_NAME}",
    rf"(\b{_NAME_LABEL}: *)(?:(?:{_TITLES})\.?{_GAP})?(?:{_WORD}, ?)?{_NAME}",
    # MR and MS are also diseases, and ms a unit: after them only a name in the same letter case counts.
    rf"(\bM[RS]\.{_GAP}){_CAPITAL}{{3,}}(?:['-]{_CAPITAL}+)*",
    rf"(\b(?:(?:[Dd]r|[Mm]rs|Mr)\.?|Ms\.|mr\.|prof\.){_GAP}|[a-z,.] ms\. ){_LETTER}{_REST}{{2,}}",
]
_DEGREES = r"M\.?D|D\.O|R\.?N|N\.?P|PA-C|Ph\.?D|MBBS|MBChB|FRC[PS]|RRT|L?CSW|MSW|PharmD|APRN|CNP"
_CLOSINGS = (
    r"(?i:sincerely|faithfully|regards|best wishes|yours truly|(?:typed|transcribed|reviewed|entered|written) by|cc:)"
)
# Not masked, since they also match much that is no name; the export leaves such words out.
SIGNATURES = rf"{_NAME}(,? (?:{_DEGREES})\b)|(\b{_CLOSINGS}[,:.]?\s+){_NAME}"
_BARE_NUMBERS = r"\b\d{3}-\d\d-\d{4}\b|\b[A-Za-z]{0,4}-?\d{7,}[A-Za-z]{0,2}\b"

# Each pattern with its replacement, in the order in which they are applied.
IDENTIFIERS = {
    "emails": (rf"(?:{_LETTER}|[\d._%+'-])+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{{2,}}", "<email>"),
    "dates": (rf"\b(?:{'|'.join(_DATES)})\b", "<date>"),
    "phones": (rf"({_PHONE_LABEL})\+?\(?\d[\d ().-]{{3,16}}\d|{'|'.join(_PHONES)}", r"\1<phone>"),
    "record_numbers": (rf"({_RECORD_LABEL}){_RECORD_NUMBER}|{_BARE_NUMBERS}", r"\1<id>"),
    "names": ("|".join(_NAMES), r"\1\2\3\4<person>"),
}
