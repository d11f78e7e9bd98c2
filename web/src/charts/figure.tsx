/** A chart with its numbers and downloads one click away. */

import { useRef } from "preact/hooks";
import { Fold } from "../components/controls";
import { DataTable } from "../components/data-table";
import { download } from "../download";
import { formatNumber, translate } from "../i18n";
import { result } from "../state/result";
import { Chart, type ChartProps } from "./chart";
import { createPngFile, createSvgFile } from "./picture";

/** `subject` says whose chart it is in a saved file, where that is not the selected forecaster. */
type Props = ChartProps & { name: string; caption?: string; subject?: string };

export function Figure({ name, caption, subject, ...chart }: Props) {
  const figure = useRef<HTMLElement>(null);
  const save = (extension: string, createFile: typeof createSvgFile) => async () => {
    const { name: forecaster = "", conventions = "" } = result.value?.headline ?? {};
    const lines = [subject ?? (forecaster.startsWith("#") ? "" : forecaster), conventions];
    download(
      `scorelib-${name}.${extension}`,
      await createFile(figure.current?.querySelector("svg") as SVGSVGElement, lines),
    );
  };
  const formatPoint = (point: readonly number[]) =>
    point.map((value) => formatNumber(Number(Number(value).toPrecision(4))));
  return (
    <figure ref={figure} class={name} data-testid={`chart-${name}`}>
      <Chart {...chart} />
      {caption && <p class="hint">{caption}</p>}
      <Fold kind="minor" summary={translate("ui.numbers")}>
        {() => (
          <>
            <div class="buttons">
              <button type="button" onClick={save("svg", createSvgFile)}>
                {translate("ui.save_as", { format: "SVG" })}
              </button>
              <button type="button" onClick={save("png", createPngFile)}>
                {translate("ui.save_as", { format: "PNG" })}
              </button>
            </div>
            {chart.series
              // Bars are scaled to fit the chart, so their heights are no values.
              .filter(({ mark, points }) => mark !== "bars" && (points.length > 2 || chart.series.length < 3))
              .map(({ name: title = chart.title, points }, index) => (
                <DataTable
                  key={index}
                  table={{
                    name: `${name}-${index}`,
                    title,
                    headers: [chart.x.label, chart.y.label],
                    is_numeric: [true, true],
                    rows: points.map(formatPoint),
                  }}
                />
              ))}
          </>
        )}
      </Fold>
    </figure>
  );
}
