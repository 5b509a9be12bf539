"""Turkish casing, alphabetical order and plain-letter forms."""

import re
import unicodedata

ALPHABET = "abcçdefgğhıijklmnoöpqrsştuüvwxyz"
_PLAIN = str.maketrans("çğıöşüâîû", "cgiosuaiu")
_NO_CIRCUMFLEX = str.maketrans("âîû", "aiu")
# Letters sort after digits and punctuation, as in a dictionary.
_ORDER = {ord(letter): 0x10000 + place for place, letter in enumerate(ALPHABET)}


def lower(text: str) -> str:
    return text.replace("I", "ı").replace("İ", "i").lower()


def upper(text: str) -> str:
    return text.replace("i", "İ").upper()


def capitalize(text: str) -> str:
    """The first letter in upper case, the rest as it is."""
    return upper(text[:1]) + text[1:]


def sort_key(text: str) -> tuple[str, str]:
    lowered = lower(text)
    return lowered.translate(_NO_CIRCUMFLEX).translate(_ORDER), lowered


def fold(text: str) -> str:
    """Lower case without Turkish letters, as typed on an English keyboard."""
    return lower(text).translate(_PLAIN)


def slugify(text: str) -> str:
    plain = unicodedata.normalize("NFKD", fold(text).replace("’", "").replace("'", ""))
    return "-".join(re.findall("[a-z0-9]+", "".join(c for c in plain if not unicodedata.combining(c))))
