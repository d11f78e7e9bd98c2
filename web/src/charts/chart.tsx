/** Axes, a grid, a legend and some series. */

import { useEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../i18n";

export type Point = readonly [x: number, y: number];
export type Axis = { from: number; to: number; label: string; ticks?: [number, string][] };
export type Series = {
  /** A band is the outline of an area. Bars reach from the axis, and have `size` as their width. */
  mark: "line" | "reference" | "band" | "dots" | "rings" | "bars";
  points: Point[];
  /** Named series are in the legend. */
  name?: string;
  color?: number | "muted";
  size?: number | number[];
};
export type ChartProps = { title: string; x: Axis; y: Axis; series: Series[]; height?: number };
type Scale = (value: number) => number;

const MARGIN = { left: 46, right: 16, top: 28, bottom: 42 };
const LEGEND_ROW_HEIGHT = 18;

function createTicks({ from, to }: Axis, count: number): [number, string][] {
  const roughStep = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= roughStep * 0.999) ?? 10);
  const first = Math.ceil(from / step);
  const values = Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
  return values.map((value) => [value, formatNumber(value + 0)]);
}

function Marks({
  series: { mark, points, size = 4.5 },
  x,
  y,
  yAxis,
}: {
  series: Series;
  x: Scale;
  y: Scale;
  yAxis: Axis;
}) {
  // Infinity arrives as a string, and NaN as null.
  const drawn = points.filter(([, value]) => value !== null).map(([px, py]): Point => [px, Number(py)]);
  const getSize = (index: number) => (typeof size === "number" ? size : (size[index] ?? 4));
  if (mark === "bars") {
    const halfWidth = Math.max((x(getSize(0)) - x(0)) / 2 - 0.5, 0.5);
    const path = drawn.map(([px, py]) => `M${x(px) - halfWidth} ${y(0)}V${y(py)}h${2 * halfWidth}V${y(0)}z`).join("");
    return <path class="bars" d={path} />;
  }
  if (mark === "dots" || mark === "rings") {
    return drawn.map(([px, py], index) =>
      py > yAxis.to ? (
        <path key={index} class="dot" d={`M${x(px)} ${y(py) - 7}l6 11h-12z`} />
      ) : (
        <circle key={index} class={mark.slice(0, -1)} cx={x(px)} cy={y(py)} r={getSize(index)} />
      ),
    );
  }
  // A line ends where it leaves the chart.
  const isInside = (point?: Point) => point !== undefined && point[1] <= yAxis.to && point[1] >= yAxis.from;
  const path = drawn.map(([px, py], index) => {
    const isDrawn = index > 0 && (mark === "band" || isInside(drawn[index]) || isInside(drawn[index - 1]));
    return `${isDrawn ? "L" : "M"}${x(px).toFixed(1)} ${y(py).toFixed(1)}`;
  });
  return <path class={mark} d={path.join("")} />;
}

export function Chart({ title, x, y, series, height = 220 }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(340);
  useEffect(() => {
    // Drawn at its real size, so that text stays legible on a phone.
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setWidth(entry.contentRect.width));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const scaleX: Scale = (value) =>
    MARGIN.left + ((Math.min(value, x.to) - x.from) / (x.to - x.from)) * (right - MARGIN.left);
  const scaleY: Scale = (value) =>
    bottom - ((Math.min(Math.max(value, y.from), y.to) - y.from) / (y.to - y.from)) * (bottom - MARGIN.top);
  const named = series.filter((item) => item.name);
  const legendColumns = Math.max(
    Math.floor(width / (40 + 7 * Math.max(...named.map((item) => item.name?.length ?? 0), 0))),
    1,
  );
  const fullHeight = height + Math.ceil(named.length / legendColumns) * LEGEND_ROW_HEIGHT + (named.length ? 4 : 0);
  const getColorClass = ({ color }: Series) => (color === undefined ? undefined : `color-${color}`);
  return (
    <div ref={frame}>
      <svg
        class="chart"
        viewBox={`0 0 ${width} ${fullHeight}`}
        style={{ height: `${fullHeight}px` }}
        role="img"
        aria-label={title}
      >
        <text class="axis-name" x={0} y={13}>
          {y.label}
        </text>
        {createTicks(y, height < 180 ? 3 : 5).map(([value, label]) => (
          <g key={value}>
            <path class="grid" d={`M${MARGIN.left} ${scaleY(value)}H${right}`} />
            <text x={MARGIN.left - 7} y={scaleY(value) + 4} text-anchor="end">
              {label}
            </text>
          </g>
        ))}
        {(x.ticks ?? createTicks(x, 5)).map(([value, label], index) => (
          <text
            key={value}
            x={scaleX(value)}
            y={bottom + 17}
            text-anchor={x.ticks ? (index ? "end" : "start") : "middle"}
          >
            {label}
          </text>
        ))}
        <text x={(MARGIN.left + right) / 2} y={height - 5} text-anchor="middle">
          {x.label}
        </text>
        {series.map((item, index) => (
          <g key={index} class={getColorClass(item)}>
            <Marks series={item} x={scaleX} y={scaleY} yAxis={y} />
          </g>
        ))}
        {named.map((item, index) => {
          const left = (index % legendColumns) * (width / legendColumns);
          const top = height + 14 + Math.floor(index / legendColumns) * LEGEND_ROW_HEIGHT;
          const isArea = item.mark === "band" || item.mark === "bars";
          return (
            <g key={item.name} class={getColorClass(item)}>
              <path class={item.mark} d={isArea ? `M${left} ${top - 9}h16v10h-16z` : `M${left} ${top - 4}h16`} />
              <text x={left + 22} y={top}>
                {item.name}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
