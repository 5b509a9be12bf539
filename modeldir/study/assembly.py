"""From settings to a study."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from modeldir.arrays import Flags
from modeldir.data.encoding import encode
from modeldir.data.split import Split, split_rows
from modeldir.data.subscribers import subscriber_table
from modeldir.data.table import Table
from modeldir.errors import Refusal
from modeldir.models import fit_by_steps, fit_to_convergence
from modeldir.settings import Settings, Subject
from modeldir.settings_file import parse_settings
from modeldir.study.choices import Choices
from modeldir.study.study import Fit, Origin, Study

POOLED_LEVEL = "(diğer)"
SMALLEST_PART = 5


def load_study(**sections: Mapping[str, object]) -> Study:
    """The study for settings given as in `course.toml`: `load_study(course={"seed": 1})`."""
    return make_study(parse_settings(sections))


def make_study(settings: Settings) -> Study:
    """The study of the table that `settings.data.file` names, or else of the fictional one."""
    subject: Subject
    fit: Fit
    fit_widened: Fit
    if settings.data.file:
        subject, section = settings.data, "data"
        table, split, origin = _own_table(settings)
        fit = fit_widened = fit_to_convergence
    else:
        subject, section, origin = settings.subscribers, "subscribers", None
        table = subscriber_table(settings.course.seed)
        split = _split(table.y, settings, stratified=False)
        table = table.take(np.concatenate(split))
        fit = partial(fit_by_steps, steps=subject.steps, step_size=subject.step_size)
        fit_widened = partial(fit_by_steps, **fit.keywords, penalty=subject.wide_penalty)

    first, second = len(split.train), len(split.train) + len(split.validation)
    train, validation, test = map(table.take, (slice(first), slice(first, second), slice(second, None)))
    linear = fit(train.x, train.y)
    choices = Choices(subject, section, train, linear)
    return Study(
        settings=settings,
        subject=subject,
        origin=origin,
        train=train,
        validation=validation,
        test=test,
        fit=fit,
        fit_widened=fit_widened,
        linear=linear,
        subgroups=choices.subgroups(test, settings.analysis.reading_threshold),
        pair=choices.pair(),
        products=choices.products(),
        rule_features=choices.rule_features(),
        names=choices.names,
    )


def _own_table(settings: Settings) -> tuple[Table, Split, Origin]:
    from modeldir.data.reading import read_source

    source = read_source(Path(settings.data.file), settings.data)
    split = _split(source.labels, settings, stratified=True)
    encoded = encode(source, np.concatenate(split), len(split.train), settings.data.rare_below, POOLED_LEVEL)
    return encoded.table, split, Origin(replace(source, columns=()), encoded)


def _split(y: Flags, settings: Settings, stratified: bool) -> Split:
    shares = settings.split
    split = split_rows(y, settings.course.seed, shares.train, shares.validation, stratified)
    if min(map(len, split)) < SMALLEST_PART or len(np.unique(y[split.train])) < 2:
        sizes = ", ".join(f"{len(rows)} {part}" for part, rows in zip(split._fields, split, strict=True))
        raise Refusal(
            f"The split leaves too few rows ({sizes}): each part needs {SMALLEST_PART}, and training needs "
            "both classes. Change the shares under [split] in course.toml."
        )
    return split
