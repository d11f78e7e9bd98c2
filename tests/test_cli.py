import csv
import io
import json
import shutil
import subprocess
import sys

import pytest

from scorelib.cli import main

from .acceptance import CASES, find_expected_report, list_contents
from .support import ROOT, format_csv, get_shared_file


@pytest.fixture
def run_command(tmp_path, capsys):
    def run_command(contents, *flags):
        paths = []
        for number, content in enumerate(contents if isinstance(contents, list) else [contents.encode()], 1):
            paths.append(tmp_path / f"input{number}.csv")
            paths[-1].write_bytes(content)
        return main([*map(str, paths), *flags]), *capsys.readouterr()

    return run_command


def parse_strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_acceptance_case(run_command, case):
    def run(args):
        status, stdout, stderr = run_command(list_contents(case), *args, "--json")
        output = parse_strict_json(stdout)
        assert (status, bool(stderr)) == ((2, True) if "problem" in output else (0, False))
        return output

    def list_args(choices):
        return [*case.get("args", []), *(arg for choice in choices for arg in choice["args"])]

    if "problem" in case:
        problem, expected = run(list_args([]))["problem"], case["problem"]
        assert problem["line"] == expected["line"] if "line" in expected else problem["message"]
        assert "option" not in expected or expected["option"] in problem["options"]
        return
    choices = find_expected_report(case, lambda choices: run(list_args(choices)))
    assert choices is not None
    report = run(list_args(choices))
    assert run([*report["spec"]["args"], *{"--rows"} & set(list_args([]))]) == report


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--base", "3"], "invalid choice: '3'"),
        (["--clip", "x"], "or none (None in Python), not “x”"),
        (["--threshold", "2"], "from 0 to 1, not “2”"),
        (["--forecast", "q"], "There is no column “q”. The columns are p, y."),
        (["--forecast", "p", "--weight", "p"], "“p” was given two roles: Forecast, Weight"),
        (["--where", "p"], "“p” is not a rule"),
        (["--recalibrated"], "--recalibrated needs --csv"),
    ],
)
def test_bad_flags_are_problems_too(run_command, flags, expected):
    status, stdout, _ = run_command("p,y\n0.9,1\n", *flags, "--json")
    assert status == 2
    assert expected in parse_strict_json(stdout)["problem"]["message"]


def test_a_problem_names_line_column_and_value(run_command):
    status, stdout, stderr = run_command("p,y\n0.9,1\nhigh,0\n0.3,0\n")
    assert (status, stdout) == (2, "")
    assert "line 3, column “p”: “high” is not a number" in stderr
    assert "--skip-invalid" in stderr


def test_a_missing_file(capsys):
    assert main(["no such file.csv"]) == 2
    assert "no such file.csv" in capsys.readouterr().err


@pytest.mark.parametrize(("typed", "status", "expected"), [("7\n2\n", 0, "“ok”"), ("q\n", 2, "No reading was chosen")])
def test_a_terminal_is_asked_which_reading(run_command, monkeypatch, typed, status, expected):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    actual_status, stdout, stderr = run_command("p,label\n.9,fraud\n.2,ok\n")
    assert (actual_status, "Choose 1–2" in stderr) == (status, True)
    assert expected in (stdout or stderr)


def test_users_text_stays_text(run_command):
    text, flags = '=cmd(),"\u202e<b>|x\a",y\n0.9,0.8,1\n0.2,0.4,0\n', ("--forecast", "1", "--forecast", "2")
    for format_flags in ([], ["--csv"], ["--markdown"]):
        assert not {"\u202e", "\a"} & set(run_command(text, *flags, *format_flags)[1])
    assert r"\<b\>\|x" in run_command(text, *flags, "--markdown")[1]
    rows = list(csv.DictReader(io.StringIO(run_command(text, *flags, "--csv")[1].lstrip("\ufeff"))))
    assert [row["forecaster"] for row in rows[:2]] == ["'=cmd()"] * 2
    assert float(rows[0]["brier"]) == pytest.approx(0.01)


def test_a_long_group_name_does_not_widen_every_line(run_command):
    text = format_csv(g=["x" * 100_000, *range(499)], p=[0.4] * 500, y=[0, 1] * 250)
    assert len(run_command(text, "--forecast", "p", "--by", "g", "--full")[1]) < 100_000


def test_standard_input():
    process = subprocess.run([sys.executable, "-m", "scorelib", "-"], input=b"0.9,1\n", capture_output=True, cwd=ROOT)
    assert b"0.1054" in process.stdout


@pytest.mark.parametrize("flags", [[], ["--markdown"]])
def test_the_summary_of_four_forecasters_fits_in_40_lines(run_command, flags):
    stdout = run_command([get_shared_file("niamey_precip_2016.csv").read_bytes()], *flags)[1]
    assert len(stdout.splitlines()) <= 40
    assert "Logistic leads on the 92 shared rows" in stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(tmp_path, source):
    def run_process(*command, **options):
        return subprocess.run(list(map(str, command)), check=True, capture_output=True, cwd=tmp_path, **options)

    project = tmp_path / "project"
    shutil.copytree(ROOT / "scorelib", project / "scorelib", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    if source == "wheel":
        run_process(sys.executable, "-m", "pip", "wheel", *offline, project)
        package = next(tmp_path.glob("*.whl"))
    else:
        git = ("git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
            run_process(*git, *step)
        package = f"git+{project.as_uri()}"
    run_process(sys.executable, "-m", "pip", "install", *offline, "--target", "installed", package)
    (tmp_path / "pairs.csv").write_text("0.9,1\n0.2,0\n0.7,1\n0.4,0\n")
    script = shutil.which("scorelib", path=tmp_path / "installed" / "bin")
    process = run_process(script, "pairs.csv", env={"PYTHONPATH": str(tmp_path / "installed")})
    assert b"0.2990" in process.stdout
