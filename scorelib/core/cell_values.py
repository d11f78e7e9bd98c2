"""What the text of one cell means."""

import functools
import re
import unicodedata
from collections.abc import Collection

YES, NO, TIE = 1.0, 0.0, 0.5

_EMPTY = {"", "нет данных", *"na n/a n.a. nan null none nil - -- – — ? . #n/a <na> \\n missing н/д #н/д 결측".split()}
_UNRESOLVED = set(
    """ambiguous annulled void voided unresolved pending open cancel cancelled canceled postponed abandoned
    tbd tba unknown push неизвестно отменено отменён отменен отмена аннулировано возврат ожидается
    미정 보류 무효 취소 미해결 대기""".split()
)
_TRUTHS = {
    YES: """1 + true t yes y won win w success positive pos hit correct happened occurred o ✓ ✔ ✅ wahr vrai ja oui
        да истина верно победа выигрыш выиграл выиграла успех произошло 예 네 참 승 승리 성공 적중 맞음 발생""",
    NO: """0 -1 - false f no n lost loss lose l failure fail negative neg miss incorrect wrong x ✗ ✘ ❌ falsch faux
        nein non нет ложь неверно поражение проигрыш проиграл проиграла неудача
        아니요 아니오 거짓 패 패배 실패 틀림 미발생""",
    TIE: "0.5 1/2 ½ 1⁄2 tie tied draw drawn d ничья 무 무승부",
}
_TRUTH_OF = {word: truth for truth, words in _TRUTHS.items() for word in words.split()}
# Letters that mean yes or no only as a pair. Apart, T may be a tie or a trace, and X a tick.
_PARTNER = dict(zip("tfoxwl", "ftxolw", strict=True))

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_INVISIBLE = str.maketrans({"\u200b": None, "\ufeff": None, "\u200e": None, "\u200f": None, "−": "-"})
_MAX_NUMBER_LENGTH = 400


def fold_text(text: str) -> str:
    """The text without what a reader would not notice: case, width, spacing and accent encoding."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    return " ".join(text.casefold().split())


@functools.lru_cache(maxsize=8192)
def parse_number(text: str) -> float | None:
    """The number in a cell, or None. A lone comma is a decimal mark, and a percent sign is passed over."""
    if len(text) > _MAX_NUMBER_LENGTH:
        return None
    text = fold_text(text).removesuffix("%").rstrip()
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    return None


def has_percent_sign(text: str) -> bool:
    return fold_text(text).endswith("%")


def count_decimals(text: str) -> int:
    """The decimal place of a number's last printed digit: 2 for 0.25, and 5 for 1.5e-4."""
    digits, _, exponent = fold_text(text).rstrip("% ").replace(",", ".").partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


@functools.lru_cache(maxsize=8192)
def get_label_key(text: str) -> str:
    """One spelling for each label: "Yes " and "yes", or "1.0" and "+1", share a key."""
    number = parse_number(text)
    if number is None or has_percent_sign(text) or abs(number) >= 1e15:
        return fold_text(text)
    return str(int(number)) if number.is_integer() else repr(number)


def is_empty(key: str) -> bool:
    return key in _EMPTY


def is_unresolved(key: str) -> bool:
    return key in _EMPTY or key in _UNRESOLVED


def get_truth(key: str) -> float | None:
    """YES, NO or TIE, for the words that mean them."""
    return _TRUTH_OF.get(key)


def get_truths(keys: Collection[str]) -> dict[str, float | None]:
    """What each of one column's labels means beside the others."""
    truths = {key: get_truth(key) for key in keys}
    for letter in _PARTNER.keys() & truths.keys():
        synonyms = [
            key for key in keys if get_truth(key) == get_truth(letter) and key[0] != letter and key[-1].isalnum()
        ]
        if synonyms and _PARTNER[letter] not in keys:
            truths[letter] = TIE if letter == "t" and synonyms[0][0] == "w" else None
    return truths
