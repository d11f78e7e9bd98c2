"""What a header suggests about its column. Aliases find the header row and rank proposals; they never decide."""

import functools
import os
import re
import unicodedata

from ..core.cell_values import fold_text

# Any word of a header may be one of these.
_WORD_ALIASES = {
    "outcome": "true truth actual actuals outcome outcomes obs observed observation gt gold resolution исход факт "
    "정답 실제 y label labels target targets result results happened occurred ftr ytrue "
    "результат метка 결과 라벨 레이블",
    "weak_outcome": "won win winner class classes event correct resolved answer real response "
    "класс событие ответ 클래스 발생 여부",
    "predicted": "pred preds predicted prediction predictions predict ypred yhat guess forecast forecasts pick choice "
    "output score scored прогноз предсказание 예측",
    "probability": "p pr prob probs proba probas probability probabilities chance confidence conf likelihood risk "
    "pop estimate fitted phat вероятность уверенность шанс 확률 예측확률",
    "logit": "logit logits logodds логит логиты 로짓",
    "log-probability": "logprob logprobs logp",
    "odds": "odds odd коэффициент коэф кэф кф 배당 배당률",
    "percent": "percent percentage pct процент проценты 퍼센트",
    "statistic": "threshold cutoff std sd se stderr var variance lower upper ci error residual logloss brier value",
    "id": "id ids idx index key uid uuid unnamed row rowid fold номер 번호",
    "date": "date time timestamp datetime forecastdate month day дата время 날짜 일자 일시",
}
# Only the whole header may be one of these.
_HEADER_ALIASES = {
    "weight": "sampleweight sampleweights caseweight caseweights rowweight 가중치",
    "weak_weight": "weight weights w wt вес веса",
    "count": "n count counts freq frequency cases trials total",
    # Only names for the question itself: a user_id or model_id would cluster the wrong rows.
    "question": "id key rowid sampleid question questionid qid eventid matchid gameid itemid вопрос 질문",
    "forecaster": "forecaster forecastername forecasterid model modelname modelid predictor user username "
    "прогнозист модель 예측자 모델",
    "id": "# no nr №",
}
FORECAST_ROLES = frozenset(("predicted", "probability", "logit", "log-probability", "odds"))
_ROLES_BY_WORD = {word: role for role, words in _WORD_ALIASES.items() for word in words.split()}
_ROLES_BY_HEADER = {header: role for role, headers in _HEADER_ALIASES.items() for header in headers.split()}
_WORD = re.compile(r"[A-Z]+(?![a-z])(?=[A-Z]|\b|[\d_])|[A-Z]?[^\W\d_A-Z]+|\d+|[A-Z]")


@functools.lru_cache(maxsize=8192)
def split_words(header: str) -> tuple[str, ...]:
    """The words of a header in any style: "homeWin_2" gives home, win and 2."""
    return tuple(word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", header[:200])))


@functools.lru_cache(maxsize=8192)
def get_roles(header: str) -> frozenset[str]:
    words = split_words(header)
    whole = "".join(words) or fold_text(header)
    roles = {*map(_ROLES_BY_WORD.get, words), _ROLES_BY_HEADER.get(whole), "percent" if "%" in header else None}
    if "logodds" in whole or "logprob" in whole:
        roles = roles - {"odds"} | {"logit" if "logodds" in whole else "log-probability"}
    return frozenset(role for role in roles if role)


def is_role_name(header: str, *, strict: bool = False) -> bool:
    """`strict` rules out words, such as "won", that are outcomes as often as headers."""
    ignored_roles = {"count", "weak_weight" if len(header) < 3 else "", "weak_outcome" if strict else ""}
    return not get_roles(header) <= ignored_roles


def is_outcome_name(header: str) -> bool:
    """Whether the header says outcome and nothing else, as y_true does and test_result does not."""
    words = [word for word in split_words(header) if not word.isdecimal()]
    return "outcome" in get_roles(header) and all(_ROLES_BY_WORD.get(word, "").endswith("outcome") for word in words)


def is_named_after(outcome: str, forecast: str) -> bool:
    """Whether the headers share a word, or its stem: rained and p_rain."""
    pairs = [(word, other) for word in get_subject_words(forecast) for other in split_words(outcome) if len(word) > 1]
    has_stem = any(len(os.path.commonprefix(pair)) >= max(4, min(map(len, pair)) - 2) for pair in pairs)
    return (has_stem or any(word == other for word, other in pairs)) and not get_roles(outcome) & FORECAST_ROLES


def get_subject_words(header: str) -> list[str]:
    """What a forecast column says it is the probability of: fraud for "P(fraud)"."""
    words = [word for word in split_words(header) if word not in ("of", "y", "class", "label")]
    return [word for word in words if _ROLES_BY_WORD.get(word) not in {*FORECAST_ROLES, "percent"}]
