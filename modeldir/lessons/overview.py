"""The facts of the study itself, which every template has as `study`."""

from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

import numpy as np

from modeldir.data.subscribers import TARGET
from modeldir.data.table import Feature, Table
from modeldir.lessons._shared import Group, Rows, group_facts
from modeldir.models import accuracy, fit_tree, mcnemar
from modeldir.study import Study
from modeldir.study.assembly import POOLED_LEVEL
from modeldir.values import Name

ROWS_FOR_LEAKS = 10_000
# A column gives the target away if, alone, it leaves at most this share of the baseline's errors.
LEAK_ERRORS = 0.05
REASONS = {
    "identifier": "kimlik sütunu",
    "text": "serbest metin",
    "date": "tarih",
    "constant": "değişmeyen ya da yalnızca seyrek değerler taşıyan sütun",
    "empty": "boş sütun",
}


@dataclass(frozen=True)
class Known:
    """One feature of the table."""

    name: Name
    levels: Annotated[int, "kategori sayısı"]
    filled: Annotated[int, "doldurulan boş hücre sayısı"]
    pooled: Annotated[int, "birleştirilen seyrek kategori sayısı"]
    has_pool: bool


@dataclass(frozen=True)
class Dropped:
    name: Name
    reason: str


@dataclass(frozen=True)
class Leak:
    name: Name
    accuracy: Annotated[float, "tek başına doğruluğu"]


@dataclass(frozen=True)
class Derived:
    name: Name
    numerator: Name
    denominator: Name


@dataclass(frozen=True)
class Cut:
    """A feature that divides the rows into subgroups."""

    name: Name
    edges: Annotated[tuple[float, ...], "alt grup sınırı", None]
    groups: list[Name]

    @property
    def needs_key(self) -> bool:
        """Whether the groups' names hide the edges, as an author's own labels may."""
        return bool(self.edges) and not self.groups[0].text.startswith(
            (f"{self.name.text} ≤", f"{self.name.text} =")
        )


@dataclass(frozen=True)
class Overview:
    fictional: bool
    seed: str
    row: Name
    positive: str
    negative: str
    target: Name
    positive_value: str
    positive_is_rarer: bool
    rows: Rows
    train_rows: Annotated[int, "eğitim kümesindeki kayıt sayısı"]
    validation_rows: Annotated[int, "doğrulama kümesindeki kayıt sayısı"]
    test_rows: Annotated[int, "sınama kümesindeki kayıt sayısı"]
    sample_rows: Annotated[int, "incelenen sınama kaydı sayısı"]
    sample_limit: Annotated[int, "bir örneklemdeki en çok kayıt sayısı"]
    positives: Annotated[int, "pozitif sınıftaki kayıt sayısı"]
    positive_share: Annotated[float, "pozitif sınıfın payı", 2]
    one_row: Annotated[float, "bir sınama kaydının doğruluktaki payı", None]
    columns: Annotated[int, "model sütunu sayısı"]
    features: list[Known]
    derived: list[Derived]
    products: list[Name]
    wide_columns: Annotated[int, "geniş modelin sütun sayısı"]
    left_out: list[Dropped]
    unlabelled_rows: Annotated[int, "hedefi boş olan kayıt sayısı"]
    filled_cells: Annotated[int, "doldurulan boş hücre sayısı"]
    typical_of: bool | None
    majority_is_positive: bool
    baseline: Annotated[float, "taban çizgisi"]
    linear: Annotated[float, "doğrusal modelin sınama doğruluğu"]
    lead: Annotated[int, "doğrusal modelin taban çizgisinden fazla bildiği kayıt sayısı"]
    lead_p: Annotated[float, "doğrusal model ile taban çizgisi için McNemar p değeri"]
    leaks: list[Leak]
    cuts: list[Cut]
    subgroups: list[Group]
    threshold: Annotated[int, "okuma eşiği"]
    steps: Annotated[int, "gradyan adımı sayısı"]
    notes: list[str]


def find(study: Study) -> Overview:
    parts, origin, test = (study.train, study.validation, study.test), study.origin, study.test
    rows, positives = sum(map(len, parts)), sum(int(part.y.sum()) for part in parts)
    decisions, products = study.linear.decide(test.x), len(study.products)
    against_baseline = mcnemar(decisions, study.baseline_decisions, test.y)
    filled, pooled = (origin.encoded.filled_cells, origin.encoded.pooled_levels) if origin else ({}, {})
    return Overview(
        fictional=origin is None,
        seed=str(study.seed),
        row=Name(study.subject.row, study.subject.row, study.subject.row_accusative),
        positive=study.subject.positive_name,
        negative=study.subject.negative_name,
        target=Name(origin.source.target if origin else TARGET),
        positive_value=origin.source.positive if origin else "",
        positive_is_rarer=2 * positives < rows,
        rows=rows,
        train_rows=len(study.train),
        validation_rows=len(study.validation),
        test_rows=len(test),
        sample_rows=len(study.sample(test)),
        sample_limit=study.settings.analysis.sample_rows,
        positives=positives,
        positive_share=positives / rows,
        one_row=float(f"{1 / len(test):.2g}"),
        columns=len(test.columns),
        features=[
            Known(
                study.feature_name(f),
                len(f.levels),
                filled.get(f.name, 0),
                pooled.get(f.name, 0),
                POOLED_LEVEL in f.levels,
            )
            for f in test.features
        ],
        derived=[Derived(*map(study.column_name, ratio)) for ratio in test.ratios],
        products=[study.column_name(column) for column in study.products],
        wide_columns=len(test.columns) + products * (products + 1) // 2,
        left_out=[Dropped(Name(c.name), REASONS[c.reason]) for c in origin.encoded.left_out]
        if origin
        else [],
        unlabelled_rows=origin.source.unlabelled_rows if origin else 0,
        filled_cells=sum(filled.values()),
        typical_of=study.example[1],
        majority_is_positive=bool(study.baseline_decisions[0]),
        baseline=study.baseline,
        linear=accuracy(decisions, test.y),
        lead=against_baseline.only_first_right - against_baseline.only_second_right,
        lead_p=against_baseline.p,
        leaks=_leaks(study),
        cuts=[
            Cut(study.feature_name(feature), edges, [group.name for group in groups])
            for (feature, edges), groups in groupby(
                study.subgroups, lambda group: (group.feature, group.edges)
            )
        ],
        subgroups=[Group(*group_facts(group)) for group in study.subgroups],
        threshold=study.settings.analysis.reading_threshold,
        steps=study.settings.subscribers.steps,
        notes=_notes(study),
    )


def _leaks(study: Study) -> list[Leak]:
    train, *held_out = (
        part.take(slice(ROWS_FOR_LEAKS)) for part in (study.train, study.validation, study.test)
    )
    y = np.concatenate([part.y for part in held_out])
    allowed = LEAK_ERRORS * np.mean(y != study.baseline_decisions[0])
    alone = {feature: _accuracy_alone(feature, train, held_out) for feature in train.features}
    return [
        Leak(study.feature_name(f), right) for f, right in alone.items() if allowed and 1 - right <= allowed
    ]


def _accuracy_alone(feature: Feature, train: Table, held_out: list[Table]) -> float:
    """Of each level's majority, or of a small tree on the number."""
    seen, asked = feature.values(train.x), np.concatenate([feature.values(part.x) for part in held_out])
    if feature.levels:
        votes = np.bincount(seen.astype(np.intp), 2.0 * train.y - 1, len(feature.levels))
        decisions = votes[asked.astype(np.intp)] > 0
    else:
        decisions = fit_tree(seen[:, None], train.y, 2).decide(asked[:, None])
    return accuracy(decisions, np.concatenate([part.y for part in held_out]))


def _notes(study: Study) -> list[str]:
    """What the command tells the author about the choices made for them."""
    if not study.origin:
        return []
    source, left_out = study.origin.source, study.origin.encoded.left_out
    chosen = "" if study.settings.data.positive else " (the rarer one; --positive picks the other)"
    notes = [f"Positive class: {source.target} = {source.positive}{chosen}."]
    return notes + [f"Left out: {', '.join(f'{c.name} ({c.reason})' for c in left_out)}."] * bool(left_out)
