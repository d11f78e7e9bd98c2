/** Each chart's axes and series, from what Python computed. */

import { translate } from "../i18n";
import type { BenefitPoint, Calibration, ExplainerView, NamedScores, PenaltyCurves } from "../python/generated";
import type { Score } from "../state/result";
import type { ChartProps, Point, Series } from "./chart";

/** The tallest bar of the forecasts' distribution, as a share of the chart's height. */
const DISTRIBUTION_HEIGHT = 0.2;

const findRange = (values: unknown[]) => {
  const finite = values.map(Number).filter(Number.isFinite);
  return [Math.min(...finite, 0), Math.max(...finite, 0)] as const;
};

export function plotPenalties(score: Score, { curves, dots, counts }: PenaltyCurves): ChartProps {
  const highest = Math.max(...dots[score].map(([, penalty]) => Number(penalty)));
  // The log loss curve has no top. The axis reaches the worst row, or else the curve's first point.
  const end = curves[score][0]?.[1] ?? 1;
  const top =
    score === "brier"
      ? Math.max(Math.ceil(end * 2 - 0.01) / 2, Math.ceil(highest))
      : Math.min(end, Math.max(end * 0.6, highest * 1.05));
  const maxCount = Math.max(...counts);
  return {
    title: translate("ui.curve_of", { score: translate(score) }),
    x: { from: 0, to: 1, label: translate("ui.given_axis") },
    y: { from: 0, to: top, label: translate(score) },
    series: [
      { mark: "line", points: curves[score] },
      { mark: "dots", points: dots[score], size: counts.map((count) => 2.5 + 3 * Math.sqrt(count / maxCount)) },
    ],
  };
}

export function plotExpectedPenalty(score: Score, { curves, marks }: ExplainerView): ChartProps {
  const label = translate("ui.expected", { score: translate(score) });
  return {
    title: label,
    x: { from: 0, to: 1, label: translate("ui.stated") },
    y: { from: 0, to: findRange(curves[score].map(([, penalty]) => penalty))[1], label },
    series: [
      { mark: "line", points: curves[score] },
      { mark: "rings", points: marks[score].slice(0, 1), size: 7 },
      { mark: "dots", points: marks[score].slice(1), size: 5 },
    ],
  };
}

/** One forecaster with its band and distribution, or several as curves alone. */
export function plotCalibration(calibrations: [string, Calibration][]): ChartProps {
  const limit = Math.max(...calibrations.map(([, calibration]) => calibration.axis_limit));
  const top = Math.min(
    Math.max(
      limit,
      ...calibrations.flatMap(([, { smooth_curve }]) => smooth_curve.map((point) => point.frequency * 1.1)),
    ),
    1,
  );
  const diagonal: Series = {
    mark: "reference",
    points: [
      [0, 0],
      [limit, limit],
    ],
    name: translate("ui.calibrated"),
  };
  const curves = calibrations.map(([name, { smooth_curve }], color): Series => {
    const points = smooth_curve.map((point): Point => [point.forecast, point.frequency]);
    return {
      mark: points.length > 1 ? "line" : "dots",
      points,
      color,
      name: calibrations.length > 1 ? name : undefined,
    };
  });
  const background: Series[] = [];
  const first = calibrations[0]?.[1];
  if (first && calibrations.length === 1) {
    const { smooth_curve, distribution } = first;
    const getEdge = (side: "low" | "high") => smooth_curve.map((point): Point => [point.forecast, point[side]]);
    const scale = (top * DISTRIBUTION_HEIGHT) / Math.max(...distribution.map((bin) => bin.n));
    const size = (distribution[0]?.high ?? 0) - (distribution[0]?.low ?? 0);
    const getBars = (isEventsOnly: boolean) =>
      distribution.map((bin): Point => [(bin.low + bin.high) / 2, bin.n * scale * (isEventsOnly ? bin.frequency : 1)]);
    const kind = first.target === "top_label" ? "right" : "event";
    background.push(
      { mark: "bars", points: getBars(false), size, color: "muted", name: translate(`ui.bars.not_${kind}`) },
      { mark: "bars", points: getBars(true), size, color: 2, name: translate(`ui.bars.${kind}`) },
      { mark: "band", points: [...getEdge("low"), ...getEdge("high").reverse()], name: translate("ui.band") },
    );
  }
  return {
    title: translate("ui.reliability"),
    height: 320,
    x: {
      from: 0,
      to: limit,
      label: translate(first?.target === "top_label" ? "ui.confidence_axis" : "ui.forecast_axis"),
    },
    y: { from: 0, to: top, label: translate(first?.target === "top_label" ? "ui.accuracy_axis" : "ui.frequency_axis") },
    series: [...background, diagonal, ...curves],
  };
}

export function plotNetBenefit(curve: BenefitPoint[], threshold: number): ChartProps {
  const top = Math.max(findRange(curve.map((point) => point.net_benefit))[1] * 1.1, 1e-6);
  const end = (curve.at(-1)?.threshold ?? 1) + (curve[1]?.threshold ?? 0);
  return {
    title: translate("ui.net_benefit"),
    x: { from: 0, to: end, label: translate("option.threshold") },
    y: { from: -top / 4, to: top, label: translate("ui.net_benefit") },
    series: [
      {
        mark: "line",
        points: curve.map((point) => [point.threshold, point.always]),
        color: 2,
        name: translate("ui.always_act"),
      },
      {
        mark: "line",
        points: [
          [0, 0],
          [end, 0],
        ],
        color: "muted",
        name: translate("ui.never_act"),
      },
      {
        mark: "line",
        points: curve.map((point) => [point.threshold, point.net_benefit]),
        name: translate("ui.act_on_forecast"),
      },
      {
        mark: "reference",
        points:
          threshold <= end
            ? [
                [threshold, -top / 4],
                [threshold, top],
              ]
            : [],
      },
    ],
  };
}

export function plotOverTime(label: string, score: Score, points: NamedScores[]): ChartProps {
  const [low, high] = findRange(points.map((point) => point[score]));
  const last = Math.max(points.length - 1, 1);
  return {
    title: label,
    x: {
      from: 0,
      to: last,
      label: translate("option.date"),
      ticks: [
        [0, points[0]?.name ?? ""],
        [last, points.at(-1)?.name ?? ""],
      ],
    },
    y: { from: low * 1.1, to: Math.max(high * 1.1, 0.01), label },
    series: [{ mark: "line", points: points.map((point, index) => [index, point[score]]) }],
  };
}
