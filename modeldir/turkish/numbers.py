"""Numbers in digits and in words."""

from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
_ONES = ("", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz")
_TENS = ("", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan")
_SCALES = ("", "bin", "milyon", "milyar", "trilyon", "katrilyon", "kentilyon")
_SEPARATORS = str.maketrans(",.-", ".," + MINUS)
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def rounded(value: float, digits: int) -> Decimal:
    """Half away from zero, as taught at school, and never a negative zero.

    Twelve significant digits are kept first, so that last-bit noise cannot tip a half.
    """
    exact = Decimal(value) if isinstance(value, int) else Decimal(f"{float(value):.12g}")
    return _EXACT.plus(exact.quantize(Decimal(1).scaleb(-digits), context=_EXACT))


def format_number(value: float, digits: int = 0, signed: bool = False) -> str:
    """3200 as 3.200 and -0.5 as −0,5. With `signed`, a positive number gets a plus."""
    shown = rounded(value, digits)
    return ("+" if signed and shown > 0 else "") + f"{shown:,f}".translate(_SEPARATORS)


def format_percent(share: float, digits: int = 0) -> str:
    text = format_number(share * 100, digits)
    return f"{MINUS}%{text[1:]}" if text.startswith(MINUS) else f"%{text}"


def needed_digits(value: float) -> int:
    """The fewest decimals that write a value from a table in full."""
    return max(0, -int(Decimal(f"{float(value):.12g}").normalize().as_tuple().exponent))


def format_cell(value: float) -> str:
    """A value from a table, in full and not grouped, as it may be a year or a code."""
    return format_number(value, needed_digits(value)).replace(".", "")


def number_words(number: int) -> str:
    if number < 0:
        return "eksi " + number_words(-number)
    if number >= 1000 ** len(_SCALES):
        raise ValueError(f"{number} is too large to be written in words.")
    words: list[str] = []
    for scale in _SCALES:
        number, group = divmod(number, 1000)
        if group:
            words = [*([] if (group, scale) == (1, "bin") else _group_words(group)), scale, *words]
    return " ".join(filter(None, words)) or "sıfır"


def _group_words(group: int) -> list[str]:
    hundreds, tens, ones = group // 100, group // 10 % 10, group % 10
    return [_ONES[hundreds] if hundreds > 1 else "", "yüz" if hundreds else "", _TENS[tens], _ONES[ones]]


def multiple_words(ratio: float) -> str:
    """A ratio as "on iki kat", "yaklaşık on iki kat" or, when it is small, "yaklaşık 1,4 kat"."""
    digits = 0 if ratio >= 3 else 1 if ratio >= 0.95 else 1 - Decimal(ratio).adjusted()
    nearest = rounded(ratio, digits)
    whole = nearest == int(nearest) and nearest < 100
    amount = number_words(int(nearest)) if whole else format_number(ratio, digits)
    return f"{'' if rounded(ratio, digits + 6) == nearest else 'yaklaşık '}{amount} kat"
