"""The library and the command."""

import compileall
import json
import subprocess
import sys

import numpy as np
import scoringrules
import statsmodels.api as sm
from model_diagnostics.scoring import LogLoss, decompose
from scipy import special
from sklearn import calibration, isotonic, linear_model, metrics, model_selection

import scorelib
from build import ROOT

from .inputs import create_input_file, draw_pairs
from .timing import RATIO_HEADERS, create_job, format_ratio_row, measure_medians, print_table

PEER_SCRIPTS = {
    "pandas + scikit-learn": """
import sys
import pandas as pd
from sklearn.metrics import brier_score_loss, log_loss
table = pd.read_csv(sys.argv[1])
print(log_loss(table.y, table.p), brier_score_loss(table.y, table.p))
""",
    "polars, two scores only": """
import sys
import polars as pl
p, y = pl.col("p"), pl.col("y")
q = pl.when(y == 1).then(p).otherwise(1 - p).clip(1e-15, 1 - 1e-15)
print(pl.read_csv(sys.argv[1]).select(log_loss=-q.log().mean(), brier=((p - y) ** 2).mean()).row(0))
""",
}


def _run_python(*arguments, check=True):
    return subprocess.run([sys.executable, *map(str, arguments)], check=check, capture_output=True)


def create_peer_job(peer, path):
    return create_job(lambda: _run_python("-c", PEER_SCRIPTS[peer], path))


def create_command_job(*arguments):
    """Any question is answered with its first choice before the timing."""
    # An installed package is compiled; a checkout may not be yet.
    compileall.compile_dir(ROOT / "scorelib", quiet=1)
    if _run_python("-m", "scorelib", *arguments, check=False).returncode:
        problem = json.loads(_run_python("-m", "scorelib", *arguments, "--json", check=False).stdout)["problem"]
        arguments = (*arguments, *problem["choices"][0]["args"])
    return create_job(lambda: _run_python("-m", "scorelib", *arguments))


def _fit_with_scikit_learn(y, p):
    return linear_model.LogisticRegression(C=np.inf).fit(special.logit(p)[:, None], y)


def _evaluate_with_peers(y, p):
    """Scores, AUC, decisions, slope and intercept with intervals, curves and cross-validated recalibration."""
    logits, family = special.logit(p), sm.families.Binomial()
    model = linear_model.LogisticRegression(C=np.inf)
    corrected = model_selection.cross_val_predict(model, logits[:, None], y, cv=5, method="predict_proba")[:, 1]
    fitted = isotonic.IsotonicRegression().fit_transform(p, y)
    return (
        [(metrics.log_loss(y, values), metrics.brier_score_loss(y, values)) for values in (p, corrected, fitted)],
        metrics.roc_auc_score(y, p),
        metrics.precision_recall_fscore_support(y, p >= 0.5),
        sm.Logit(y, sm.add_constant(logits)).fit(disp=False).conf_int(),
        sm.GLM(y, np.ones(len(y)), family, offset=logits).fit().conf_int(),
        calibration.calibration_curve(y, p, n_bins=10),
    )


def _compare_functions(row_count):
    p, y = draw_pairs(row_count)
    peers = [
        (scorelib.log_loss, "scikit-learn", lambda: metrics.log_loss(y, p, labels=[0, 1])),
        (scorelib.log_loss, "scoringrules", lambda: scoringrules.log_score(y, p).mean()),
        (scorelib.decompose, "model-diagnostics", lambda: decompose(y, p, scoring_function=LogLoss())),
        (scorelib.fit_calibrator, "scikit-learn", lambda: _fit_with_scikit_learn(y, p)),
        (scorelib.evaluate, "scikit-learn + statsmodels", lambda: _evaluate_with_peers(y, p)),
    ]
    for function, peer, run_peer in peers[:2] if row_count == 4 else peers[-1:] if row_count == 100_000 else peers:
        jobs = create_job(lambda function=function: function(y, p)), create_job(run_peer)
        times = measure_medians(3 if function is scorelib.evaluate else 11, *jobs)
        yield format_ratio_row(f"`{function.__name__}`, {row_count:,} rows", peer, *times)


def measure_library():
    print_table(RATIO_HEADERS, (row for count in (4, 1_000, 100_000, 1_000_000) for row in _compare_functions(count)))


def measure_command():
    def compare_command(row_count, peer):
        path = create_input_file("clean", row_count)
        times = measure_medians(7, create_command_job(path), create_peer_job(peer, path))
        return format_ratio_row(f"`scorelib FILE`, {row_count:,} rows", peer, *times)

    print_table(RATIO_HEADERS, (compare_command(count, peer) for count in (1_000, 1_000_000) for peer in PEER_SCRIPTS))
