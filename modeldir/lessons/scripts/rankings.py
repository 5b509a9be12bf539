from modeldir.explain import linear_importance, ranks
from modeldir.study import load_study
from modeldir.turkish import format_number

study = load_study()
model, test = study.linear, study.test
shuffles = study.shuffles(len(test))
increase = linear_importance(model, test.x, test.y, shuffles).mean(1)
read, measured = ranks(abs(model.weights)), ranks(increase)
for j in read.argsort():
    left = format_number(model.weights[j], 3), read[j]
    right = format_number(increase[j], 4), measured[j]
    print(test.columns[j], *left, *right, sep=" | ")
