import re

import pytest

from scorelib.i18n import Formatter, load_catalogue

from .support import ROOT

ENGLISH = load_catalogue("en")
PYTHON = "\n".join(path.read_text("utf-8") for path in (ROOT / "scorelib").rglob("*.py"))
PAGE = "\n".join(path.read_text("utf-8") for path in (ROOT / "web").rglob("*.ts*"))


def list_placeholders(text):
    return set(re.findall(r"\{(\w+(?::\w+)?)\}", text))


@pytest.mark.parametrize(("language", "plural_count"), [("en", 2), ("ko", 0), ("ru", 3)])
def test_each_language_has_every_message_with_the_same_values(language, plural_count):
    catalogue = load_catalogue(language)
    assert catalogue.keys() == ENGLISH.keys()
    for code, text in catalogue.items():
        assert list_placeholders(text) == list_placeholders(ENGLISH[code]), code
        for name, plurals in re.findall(r"\{(\w+)\|([^}]*)\}", text):
            assert f"{{{name}" in ENGLISH[code], code
            assert len(plurals.split("|")) == plural_count, code
        assert language == "en" or len(text) < 40 or text != ENGLISH[code], code
        # The page fills only plain placeholders.
        assert not (code.startswith(("ui.", "failure.", "option.")) and re.search(r"\{\w+[:|]", text)), code


def test_every_code_that_the_source_names_has_a_message():
    codes = re.findall(r'\b(?:create_message|translate)\(\s*"([\w.]+)"', PYTHON + PAGE)
    codes += [
        f"problem.{code}" for code in re.findall(r'(?:InputError|create_error|_reject_first)\(\s*"(\w+)"', PYTHON)
    ]
    codes += [f"failure.{code}" for code in re.findall(r'(?:Failure|stop)\("(\w+)"', PAGE)]
    assert len(codes) > 200
    assert set(codes) - ENGLISH.keys() == set()


def test_every_problem_message_is_used():
    names = {code.removeprefix("problem.") for code in ENGLISH if code.startswith("problem.")}
    assert {name for name in names if f'"{name}"' not in PYTHON and not name.startswith(("not_", "bad_"))} == set()


@pytest.mark.parametrize(
    ("value", "style", "expected"),
    [
        (0.9999999, None, "1 - 1e-07"),
        (3e-7, "p", "< 0.0001"),
        (0.0002, "percent", "0.02%"),
        (0.99998, "percent", "99.99%"),
        (-1e-17, "score", "0.0000"),
    ],
)
def test_numbers_do_not_round_to_certainty(value, style, expected):
    assert Formatter().format(value, style) == expected
