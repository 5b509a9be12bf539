"""Columns that would put a person or a real row on a published page."""

import re
from typing import Literal

import numpy as np
import polars as pl

from modeldir.arrays import Floats
from modeldir.data.reading.cells import DATE
from modeldir.data.reading.layout import UNNAMED
from modeldir.turkish.letters import slugify

MAX_LEVELS = 1000
_FEW_REPEATS = 5
_PERSON = (
    "musteri|hasta|ogrenci|abone|uye|personel|calisan|kisi|customer|client|patient|student|user|employee"
)
_PERSON_NAME = re.compile(
    rf"(({_PERSON}|first|last|full|anne|baba)-?)?"
    r"(adi?|isim|ismi|name|surname|((adi?|isim)-?(ve-)?)?soy(adi?|isim))"
)
_PERSON_NUMBER = re.compile(
    rf"({_PERSON}|protokol|dosya|tc|kimlik|tc-?kimlik|sicil)-?(id|no|nr|num|number|numara|numarasi|kodu?|code)|tckn"
)
_FULL_NAME = r"^\p{Lu}[\pL.]+( \p{Lu}[\pL.]+){1,3}$"
_NAMES_PEOPLE = re.compile(
    rf"{_PERSON}|doktor|hekim|ogretmen|temsilci|satici|doctor|teacher|agent|person|owner"
)
_IDENTIFIER_NAME = re.compile(
    r"(.*-)?(id|uid|uuid|no|nr|num|number|numara|numarasi|kod|kodu|code|key|tc|tckn|vkn|kimlik|sicil|ssn|iban"
    r"|tel|telefon|telefonu|phone|gsm|ticket|bilet|zip|postcode|adi|ismi|name|adres|adresi|address)"
    rf"|({_PERSON}|row|sira|tckimlik|kimlik|tel|kayit)(id|no)?|(id|tc)-.*|index|idx|unnamed-\d+"
)
_CONTACT = r"\S@\S+\.\w|^https?://|^www\.|^\+?\(?(?:\d[\s().-]{0,2}){10,}$"


def named_as_identifier(name: str, distinct: int, rows: int) -> bool:
    """The name says so and the values are many: 'phone' may also be a yes or a no."""
    words = slugify(re.sub(r"(?<=[a-zçğıöşü])(?=[A-ZİÇĞÖŞÜ])", " ", name))
    if _PERSON_NAME.fullmatch(words) or _PERSON_NUMBER.fullmatch(words):
        return distinct > _FEW_REPEATS
    if name.startswith(UNNAMED) or name == "#":
        return distinct == rows
    many = distinct >= max(12, rows / (_FEW_REPEATS + 1)) or distinct > 200
    return many and bool(_IDENTIFIER_NAME.fullmatch(words))


def numbers_identify(name: str, values: Floats, cells: pl.Series) -> bool:
    """For a column without NaN. Being all distinct is not enough: incomes are."""
    if (values != np.floor(values)).any() or values.min() < 0:
        return False
    distinct, counts = np.unique(values, return_counts=True)
    rows, count = len(values), len(distinct)
    if named_as_identifier(name, count, rows):
        return True
    if count < max(12, rows / (_FEW_REPEATS + 1)):
        return False
    low, high = distinct[0], distinct[-1]
    span = high - low + 1
    # Measurements this close together would collide by chance; numbers that are handed out do not.
    chance_repeats = rows + span * np.expm1(-rows / span)
    handed_out = span <= 3 * count and chance_repeats >= 12 and rows - count <= chance_repeats / 8
    evenly_repeated = count == span >= 25 and counts.min() == counts.max() and (low <= 1 or low >= 1000)
    serial_block = low >= 10_000 and count >= 0.8 * span
    typical_low, typical_high = np.quantile(distinct, [0.05, 0.95])
    # National ids and phone numbers; amounts this large vary in length, or are round.
    fixed_length = (
        typical_low >= 1e9
        and int(np.log10(typical_low)) == int(np.log10(typical_high))
        and (distinct % 100).any()
    )
    zero_padded = cells.head(MAX_LEVELS).str.contains(r"^\D*0\d{4,}\D*$").sum() > min(rows, MAX_LEVELS) / 20
    return bool(handed_out or evenly_repeated or serial_block or fixed_length or zero_padded)


def why_not_categories(
    name: str, levels: tuple[str, ...], counts: list[int]
) -> Literal["identifier", "text", "date"] | None:
    texts, sizes = pl.Series(levels), np.array(counts)
    rows = int(sizes.sum())

    def mostly(pattern: str) -> bool:
        return bool(sizes[texts.str.contains(pattern).to_numpy()].sum() > rows / 2)

    if mostly(DATE):
        return "date"
    if mostly(_CONTACT) or named_as_identifier(name, len(levels), rows):
        return "identifier"
    if len(levels) > _FEW_REPEATS and _NAMES_PEOPLE.fullmatch(slugify(name)) and mostly(_FULL_NAME):
        return "identifier"
    if len(levels) < min(15, rows):
        return None
    scarce = sizes <= _FEW_REPEATS
    scattered = len(levels) > MAX_LEVELS or sizes[scarce].sum() > rows / 2
    wordy = (texts.str.count_matches(" ") >= 3).sum() > len(levels) / 2
    if wordy and (scattered or (sizes == 1).mean() > 0.5):
        return "text"
    return "identifier" if scattered else None
