import pytest


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[course]\nsede = 1", "no setting 'course.sede'. Did you mean 'seed'?"),
        ("seed = 1", "It belongs under [course]"),
        ("[cours]", "Did you mean 'course'?"),
        ('[course]\nseed = "1"', "course.seed must be a whole number"),
        ("[course]\nseed = true", "course.seed must be a whole number"),
        ("[course]\nseed = 2147483648", "course.seed must be between 0 and 2147483647"),
        ("[analysis]\nnear = nan", "analysis.near must be a number"),
        ("[split]\ntrain = 0.8\nvalidation = 0.2", "must leave at least 0.05"),
        ('[data]\ndrop = "a"', "data.drop must be a list"),
        ('[data]\ndecimal = ";"', 'data.decimal must be "," or "."'),
        ('[data]\nrow = " "', "data.row must not be empty"),
        ("[subscribers]\nsubgroups = [{ edges = [1] }]", "needs 'column'"),
        ('[subscribers]\npair = ["hane", "hanne"]', "[subscribers] pair names 'hanne'"),
        ('[course]\nbase_url = "example.org"', "must start with https://"),
        ("[course\n", "not valid TOML"),
        ('[course]\ntitle = "ş"'.encode("cp1254"), "not UTF-8"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(folder, toml, message):
    folder.write("course.toml", toml)
    assert message in folder.refusal("Metin.")
