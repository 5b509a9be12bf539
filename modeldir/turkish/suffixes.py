"""Suffixes that agree with the word before them, or with a number as it is read aloud."""

import re

from modeldir.turkish.letters import lower
from modeldir.turkish.numbers import number_words

APOSTROPHE = "’"
# Any run of noun suffixes in any harmony: for recognising a word, not for writing one.
ANY_ENDING = (
    r"(?:l[ae]r)?(?:s?[ıiuü])?"
    r"(?:[ny]?[ıiuü]n?|[ny]?[ae]|n?[dt][ae](?:n|ki)?|y?l[ae])?(?:[dt][ıiuü]r)?"
)
_AFTER_IKI = re.compile(
    r"(?:nci|lik|li|siz|şer)?(?:ler)?(?:(?:si|(?<=[rkz])i)(?:n[ie]|nde(?:n|ki)?|nin|yle)?"
    r"|y[ie]|nin|yle|de(?:n|ki)?|(?<=[rkz])(?:e|in|le))?(?:[dt]ir|yse|ydi)?"
)
_HIGH_VOWEL = dict(zip("aâıoueiîöüû", "ıııuuiiiüüu", strict=True))
_ABBREVIATION = re.compile(r"\b[A-ZÇĞİÖŞÜ]{2,}$")
_NEVER_POSSESSIVE = ("iki", "altı", "yedi", "yirmi", "aynı")
_VOICELESS = "çfhkpsşt"
_SOFTENED = {"p": "b", "ç": "c", "k": "ğ"}
# The accusative shows a word's irregular stem and harmony.
_ACCUSATIVES = {
    "dört": "dördü",
    "kayıt": "kaydı",
    "kayıp": "kaybı",
    "şehir": "şehri",
    "metin": "metni",
    "resim": "resmi",
    "isim": "ismi",
    "nehir": "nehri",
    "senet": "senedi",
    "kâğıt": "kâğıdı",
    "saat": "saati",
    "seyahat": "seyahati",
    "sinyal": "sinyali",
    "kontrol": "kontrolü",
    "harf": "harfi",
    "çocuk": "çocuğu",
    "grup": "grubu",
    "kalp": "kalbi",
    "kap": "kabı",
    "uç": "ucu",
    "renk": "rengi",
}


def add_suffix(text: str, suffix: str, accusative: str = "") -> str:
    """Adds a suffix, given as it would follow "iki": ye, yi, si, nin, de, den, dir, yle, lik, nci, sinde ...

    After digits the suffix takes an apostrophe and follows the last word spoken. For an irregular
    or compound noun, pass its `accusative` ("kaydı", "kredi kartını").
    """
    _check(suffix)
    if text[-1:].isdigit() or (not accusative and _ABBREVIATION.search(text)):
        return text + apostrophe_suffix(text, suffix)
    word = lower(text).rsplit(" ", 1)[-1]
    if not accusative and word in _ACCUSATIVES:
        accusative = text[: -len(word) + 1] + _ACCUSATIVES[word][1:]
    if accusative[:-1] == text + "n" or (not accusative and _is_compound(text, suffix)):
        return _compound(text, suffix)
    ending = _ending(word, suffix, accusative[-1:])
    if ending[0] not in _HIGH_VOWEL:
        return text + ending
    if accusative:
        return accusative[:-1] + ending
    if sum(letter in _HIGH_VOWEL for letter in word) > 1 and word[-1] in _SOFTENED:
        return text[:-1] + ("g" if word.endswith("nk") else _SOFTENED[word[-1]]) + ending
    return text + ending


def apostrophe_suffix(text: str, suffix: str) -> str:
    """The apostrophe and suffix alone, for a number or a name whose spelling must not change."""
    _check(suffix)
    if _is_compound(text, suffix) and not suffix.startswith("ler"):
        return APOSTROPHE + _compound(text, suffix).removeprefix(text)
    return APOSTROPHE + _ending(_last_word_spoken(text), suffix)


def _check(suffix: str) -> None:
    if not suffix or not _AFTER_IKI.fullmatch(suffix):
        raise ValueError(
            f"'{suffix}' is not a suffix as it would follow 'iki'. Write, for example, ye, yi, si, nin, "
            "de, den, dir, yle, lik, nci, ler, lerin, sinde or sini."
        )


def _last_word_spoken(text: str) -> str:
    if number := re.search(r"(?:\d{1,3}(?:\.\d{3})+|\d+)$", text):
        return number_words(int(number[0].replace(".", "")[-21:])).rsplit(" ", 1)[-1]
    # An abbreviation that cannot be said as a word is spelt out, and every consonant's name ends in e.
    letters = _ABBREVIATION.search(text)
    is_spelt = letters and (len(letters[0]) < 4 or not any(c in _HIGH_VOWEL for c in lower(letters[0])))
    return lower(text) + ("e" if is_spelt and lower(text)[-1] not in _HIGH_VOWEL else "")


def _is_compound(text: str, suffix: str) -> bool:
    """Whether a phrase ends in a possessive, as "dönem sayısı" does, where that changes the suffix."""
    *before, word = lower(text).split(" ")
    if not before or not re.fullmatch(r"[^\W\d]+[ıiuü]", word) or not re.match("y[ie]$|de|si|ler", suffix):
        return False
    if word in _NEVER_POSSESSIVE or re.search("l[ıiuü]$", word):
        return False
    if re.search("[aeıioöuü][sğ].$|l[ae]r.$", word):
        return True
    raise ValueError(
        f"'{text}' may be a compound (kartında) or not (müşteride), so its suffix is unknown. Put a noun "
        "after it, such as sütunu or dersi; for the row's word, set row_accusative in course.toml."
    )


def _compound(text: str, suffix: str) -> str:
    """A compound already ends in a possessive, which plurals precede and cases follow with an n."""
    if suffix.startswith("ler"):
        bare = text[:-2] if text[-2] == "s" and text[-3] in _HIGH_VOWEL else text[:-1]
        bare = bare[:-1] + {"ğ": "k", "b": "p", "c": "ç"}.get(bare[-1], bare[-1])
        rest = suffix[3:]
        plural = bare + _ending(lower(bare), "leri")
        case = {"i": "yi", "in": "nin", "e": "ye", "le": "yle"}.get(rest, rest.removeprefix("i"))
        return _compound(plural, case)
    case = suffix.removeprefix("si") if not suffix.startswith("siz") else suffix
    return text + _ending(lower(text), re.sub("^y(?=[ie])|^(?=de)", "n", case))


def _ending(word: str, suffix: str, harmony: str = "") -> str:
    vowel = _HIGH_VOWEL[harmony or next((c for c in reversed(word) if c in _HIGH_VOWEL), "e")]
    if word[-1:] not in _HIGH_VOWEL:
        suffix = re.sub("^y|^s(?!iz)|^ş|^n(?=in)", "", re.sub("^nci", "inci", suffix))
    suffix, invariant = (suffix[:-2], "ki") if suffix.endswith("deki") else (suffix, "")
    ending, previous = "", word[-1:]
    for letter in re.sub("(?<=li)k(?=[ie])", "ğ", suffix):
        if letter == "e":
            letter = "a" if vowel in "ıu" else "e"
        elif letter == "i":
            letter = vowel
        elif letter in "dt":
            letter = "t" if previous in _VOICELESS else "d"
        vowel = _HIGH_VOWEL.get(letter, vowel)
        ending, previous = ending + letter, letter
    return ending + invariant


def clitic_de(text: str) -> str:
    """The separate "de" or "da" (also) that follows this text."""
    return _ending(_last_word_spoken(text) + "n", "de")
