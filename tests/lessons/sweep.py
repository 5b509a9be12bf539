"""Drafts the course for many seeds: `python -m tests.lessons.sweep [SEEDS]`.

Prints each refusal and each slip of wording, then the template branches that no seed reached.
"""

import re
import sys
from pathlib import Path

from modeldir.build import open_press
from modeldir.course import Options, open_course
from modeldir.errors import Refusal
from modeldir.publish.cache import Cache

ROOT = Path(__file__).resolve().parents[2]
# What a wrong branch or a missing value leaves behind in a sentence.
SLIPS = re.compile(
    r" [,.;:)]|\( |\(\)|[,;:]{2}|[,;]\.|“”|\bNone\b|\bnan\b|\bsıfırın(?:da|ı)\b|\bsıfır(?:ncı|ıncı| kurallı)"
    r"|\bsıfır (?:abone|kayıt|sütun|alt grup)|(?<!on )\bbir (?:alt grubun|sütunun|çiftin) (?:hepsi|biri)"
    r"|\b(ve|ile|bu) \1\b"
)


def spaced_seeds(count):
    """Seeds under 1,400 apart share rows; these are ten million apart."""
    return [(1 + 10_737_413 * n) % 2**31 for n in range(count)]


def press_for(cache, root=ROOT, **options):
    return open_press(open_course(Options(root, **options)), cache)


def prose_of(draft):
    prose = "\n".join(line for line in draft.text.splitlines() if not line.startswith("|"))
    # Links are filled in later, and would leave gaps here.
    for place, part in enumerate(draft.parts):
        if not hasattr(part, "plain") or part.is_block:
            prose = prose.replace(f"\ue000{place}\ue001", "X")
    return draft.plain(prose)


def slips(drafts):
    texts = [prose_of(draft) for draft in drafts]
    texts += [part.alt for draft in drafts for part in draft.parts if hasattr(part, "alt")]
    return [text[max(0, m.start() - 40) : m.end() + 40] for text in texts for m in SLIPS.finditer(text)]


def all_branches(press):
    names = [
        name for name in press.course.templates if name.endswith(".j2") and not name.startswith("layout/")
    ]
    return {mark: place for name in names for mark, place in press.drafter.compiled(name).branches.items()}


def main(count):
    cache, reached, failures = Cache(), set(), 0
    for seed in spaced_seeds(count):
        press = press_for(cache, seed=seed)
        try:
            drafts = press.drafts()
            press.pages()
        except Refusal as refusal:
            complaints = [str(refusal)]
        else:
            complaints = slips(drafts)
            reached.update(*(draft.branches for draft in drafts))
        failures += bool(complaints)
        for complaint in complaints:
            print(f"seed {seed}: {complaint}")
    branches = all_branches(press)
    print("Never reached:", *(branches[mark] for mark in branches if mark not in reached), sep="\n  ")
    print(f"{count} seeds, {failures} unsound; {len(branches.keys() & reached)} of {len(branches)} branches")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
