import type { ComponentChildren } from "preact";
import type { TableView } from "../python/generated";
import { Scroller } from "./controls";

type Props = {
  table: TableView;
  hasCaption?: boolean;
  /** A class for each column. */
  columnClasses?: string[];
  renderCell?: (text: string, row: number, column: number) => ComponentChildren | undefined;
};

/** An interval goes under its number, to keep the column narrow. */
function renderNumber(text: string): ComponentChildren {
  const [value, interval] = text.split(/ ?(?=\(.*\)$)/);
  return interval ? [value, <small key="interval"> {interval}</small>] : text;
}

export function DataTable({
  table: { name, title, headers, is_numeric, rows },
  hasCaption = true,
  columnClasses,
  renderCell,
}: Props) {
  const getClass = (column: number) => `${is_numeric[column] ? "number " : ""}${columnClasses?.[column] ?? ""}`;
  return (
    <Scroller label={title}>
      <table data-testid={name === "rows" ? name : `table-${name}`}>
        {hasCaption && <caption>{title}</caption>}
        <thead>
          <tr>
            {headers.map((header, column) => (
              <th key={column} scope="col" class={getClass(column)}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((text, column) => (
                <td key={column} class={getClass(column)}>
                  {renderCell?.(text, row, column) ?? (is_numeric[column] ? renderNumber(text) : text)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
