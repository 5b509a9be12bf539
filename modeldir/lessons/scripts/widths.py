from modeldir.lessons.local import WIDTHS, survey
from modeldir.study import load_study
from modeldir.turkish import format_number

study = load_study()
x = study.sample(study.test).x
for width in WIDTHS:
    found = survey(study, x, width)
    same = format_number(found.same_decision.mean(), 4)
    empty = format_number(int(found.empty.sum()))
    print(format_number(width, 2), same, empty, sep=" | ")
