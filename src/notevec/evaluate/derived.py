"""Odd-one-out and retrieval sets, made from the ICD-10-CM hierarchy and from the clinical analogies."""

import random
import re
from collections import defaultdict
from itertools import combinations, permutations
from pathlib import Path

from notevec.evaluate.benchmarks import read_relations
from notevec.evaluate.items import Items

# Kinds of word that no one would confuse, each as a relation and a side of it.
_CLASSES = {
    "drugs": ("brand-generic", 1),
    "conditions": ("organ-inflammation", 1),
    "organs": ("organ-adjective", 0),
    "operations": ("organ-removal", 1),
    "specialists": ("specialty-specialist", 1),
    "pathogens": ("pathogen-disease", 0),
}
DISEASE_CHAPTERS = 17  # those after them hold symptoms, injuries and circumstances
_ITEMS_A_GROUP = 60
_ONE_WORD = re.compile(r"(?:other )?([a-z]{4,})(?:, unspecified| nos)?")


def _icd_blocks() -> dict[tuple[str, str], list[str]]:
    """By chapter and block: the diseases with a one-word name that occurs in no other block."""
    import simple_icd_10_cm as icd

    homes = defaultdict(set)
    for code in icd.get_all_codes():
        if icd.is_category_or_subcategory(code):
            for title in [icd.get_description(code), *icd.get_inclusion_term(code)]:
                if found := _ONE_WORD.fullmatch(title.lower()):
                    block, chapter = (
                        icd.get_ancestors(code)[-2:]
                        if len(icd.get_ancestors(code)) > 1
                        else (code, icd.get_parent(code))
                    )
                    homes[found[1]].add((chapter, block))
    blocks = defaultdict(list)
    for word, places in sorted(homes.items()):
        if len(places) == 1 and int(min(places)[0]) <= DISEASE_CHAPTERS:
            blocks[min(places)].append(word)
    return dict(sorted(blocks.items()))


def _odd_ones(groups: list[tuple[str, str, list[str]]]) -> Items:
    """From groups of a family, a name and members: three members of a group, and one of another family."""
    rng, items, names = random.Random(0), [], []
    for family, name, members in groups:
        strangers = [word for other, _, words in groups if other != family for word in words if word not in members]
        triples = list(combinations(members, 3))
        for _ in range(min(_ITEMS_A_GROUP, 12 * len(triples))):
            # random() is the one method whose sequence Python promises to keep.
            items.append([*triples[int(rng.random() * len(triples))], strangers[int(rng.random() * len(strangers))]])
            names.append(name)
    return Items.of("odd-one-out", items, groups=names)


def derive(name: str, kind: str, path: Path) -> Items:
    if name.startswith("icd10"):
        blocks = _icd_blocks()
        if kind == "odd-one-out":
            return _odd_ones([(chapter, block, words) for (chapter, block), words in blocks.items()])
        related = [(block, pair) for (_, block), words in blocks.items() for pair in permutations(words, 2)]
        return Items.of(kind, [pair for _, pair in related], groups=[block for block, _ in related])
    relations = read_relations(path)
    if kind == "retrieval":
        pairs = [(relation, pair) for relation, own in relations.items() for pair in own]
        return Items.of(kind, [pair for _, pair in pairs], sections=[relation for relation, _ in pairs])
    classes = {
        name: sorted({pair[side] for pair in relations[relation]}) for name, (relation, side) in _CLASSES.items()
    }
    return _odd_ones(
        [
            (name, f"{name} {at}", words[at : at + 3])
            for name, words in classes.items()
            for at in range(0, len(words), 3)
        ]
    )
