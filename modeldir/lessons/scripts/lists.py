from modeldir.lessons.interpretable import rule_columns, rule_lists
from modeldir.models import accuracy
from modeldir.study import load_study
from modeldir.turkish import format_number

study = load_study()
for rules in rule_lists(study):
    cells = [len(rules.rules), sum(len(r.conditions) for r in rules.rules)]
    scores = [
        accuracy(rules.decide(rule_columns(study, part)), part.y)
        for part in (study.train, study.validation, study.test)
    ]
    print(*cells, *(format_number(s, 4) for s in scores), sep=" | ")
