/** Links, the embed snippet, and exported files. */

import { useEffect, useState } from "preact/hooks";
import { download } from "../download";
import { getFailureKind } from "../failure";
import { language, translate } from "../i18n";
import type { SharedView } from "../python/generated";
import { conventions, input } from "../state/input";
import { createHash } from "../state/link";
import { exportFile, phase, SCORES, sendRequest } from "../state/result";
import { Checkbox, Copyable, Select } from "./controls";
import { DataTable } from "./data-table";

const EXPORTS = {
  csv: "scorelib-rows.csv",
  json: "scorelib-report.json",
  markdown: "scorelib-report.md",
  python: "scorelib-check.py",
};
const EMBED_HEIGHT = 620;
const PREVIEW_ROW_COUNT = 5;

const getPageAddress = () => location.href.replace(/[?#].*/, "");
const escapeAttribute = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");

export function ExportButton({ name, fileName }: { name: string; fileName: string }) {
  const [error, setError] = useState("");
  const save = async () => {
    const file = await exportFile(name);
    setError(typeof file === "string" ? file : "");
    if (typeof file !== "string") download(fileName, file);
  };
  return (
    <>
      <button type="button" disabled={phase.value !== "ready"} onClick={save}>
        {translate(`ui.export_${name}`)}
      </button>
      {error && <p class="notice">{error}</p>}
    </>
  );
}

export function Share({ isOneFile }: { isOneFile: boolean }) {
  const [dialog, setDialog] = useState<{ kind: "link" | "embed"; key: number } | null>(null);
  // A link is made only on request, and withdrawn when it no longer matches the page.
  useEffect(() => setDialog(null), [input.value, conventions.value]);
  const renderButton = (kind: "link" | "embed", label: string) => (
    <button
      type="button"
      class={kind === "link" ? "primary" : undefined}
      onClick={() => setDialog({ kind, key: (dialog?.key ?? 0) + 1 })}
    >
      {label}
    </button>
  );
  return (
    <>
      <div class="buttons">
        {renderButton("link", translate("ui.copy_link"))}
        {!isOneFile && renderButton("embed", translate("ui.embed"))}
      </div>
      {dialog ? (
        <ShareDialog key={dialog.key} isEmbed={dialog.kind === "embed"} />
      ) : (
        <p class="hint">{translate("ui.link_holds_data")}</p>
      )}
      <div class="buttons">
        {Object.entries(EXPORTS).map(([name, fileName]) => (
          <ExportButton key={name} name={name} fileName={fileName} />
        ))}
        <button type="button" onClick={() => print()}>
          {translate("ui.print")}
        </button>
      </div>
      <p class="hint">{translate("ui.about_pictures")}</p>
    </>
  );
}

function ShareDialog({ isEmbed }: { isEmbed: boolean }) {
  const [extraColumns, setExtraColumns] = useState<string[]>([]);
  const [hasAllRows, setHasAllRows] = useState(false);
  const [score, setScore] = useState("");
  const [shared, setShared] = useState<SharedView | null>(null);
  const [link, setLink] = useState<{ hash?: string; error?: string }>({});
  useEffect(() => {
    let isNeeded = true;
    const createLink = async () => {
      const reply = await sendRequest("share", {
        extra_columns: extraColumns,
        has_all_rows: hasAllRows,
        page_size: 20,
        score: score || "log_loss",
      });
      if (!reply || "problem" in reply) return { error: reply?.problem.message ?? translate("ui.not_computed") };
      const { table, result, sections } = reply;
      if (isNeeded) setShared(reply);
      return { hash: await createHash(table, conventions.value, input.value.forecaster, { result, sections }) };
    };
    setLink({});
    createLink()
      .catch((error) => ({ error: translate(`failure.${getFailureKind(error)}`) }))
      .then((created) => isNeeded && setLink(created));
    return () => {
      isNeeded = false;
    };
  }, [extraColumns, hasAllRows, score]);
  // The address of a file on this disk would be of no use to others, and would tell them its path.
  const isLocalFile = location.protocol === "file:";
  const table = shared?.table;
  return (
    <div data-testid="share-dialog" aria-busy={!link.hash && !link.error}>
      {link.error && (
        <p class="notice" role="alert">
          {link.error}
        </p>
      )}
      {!link.hash && !link.error && <p class="hint">{translate("ui.computing")}</p>}
      {link.hash && !isEmbed && (
        <Copyable
          label={translate("ui.link")}
          text={(isLocalFile ? "" : getPageAddress()) + link.hash}
          rows={1}
          copiesAtOnce
        />
      )}
      {link.hash && isLocalFile && <p class="hint">{translate("ui.offline_link")}</p>}
      {table && (
        <DataTable
          table={{
            name: "shared",
            title: translate("ui.link_contents", { n: table.rows.length, columns: table.headers.length }),
            headers: table.headers.map((header, index) => header || `#${index + 1}`),
            is_numeric: [],
            rows: table.rows.slice(0, PREVIEW_ROW_COUNT),
          }}
        />
      )}
      {shared && shared.unused_columns.length + shared.excluded_count > 0 && (
        <fieldset class="extras">
          <legend>{translate("ui.also_include")}</legend>
          {shared.excluded_count > 0 && (
            <Checkbox
              label={translate("ui.left_out_rows", { n: shared.excluded_count })}
              value={hasAllRows}
              onChange={setHasAllRows}
            />
          )}
          {shared.unused_columns.map((name) => (
            <Checkbox
              key={name}
              label={name}
              value={extraColumns.includes(name)}
              onChange={(isIncluded) =>
                setExtraColumns(isIncluded ? [...extraColumns, name] : extraColumns.filter((other) => other !== name))
              }
            />
          ))}
        </fieldset>
      )}
      {isEmbed && <EmbedOptions hash={link.hash} score={score} onScoreChange={setScore} />}
    </div>
  );
}

function EmbedOptions({
  hash,
  score,
  onScoreChange,
}: {
  hash?: string;
  score: string;
  onScoreChange: (score: string) => void;
}) {
  const [theme, setTheme] = useState("");
  const [isSummary, setSummary] = useState(false);
  const [isResized, setResized] = useState(false);
  const parameters = Object.entries({
    lang: language.value,
    theme,
    scores: score,
    view: isSummary && "summary",
  }).filter(([, value]) => value);
  const address = `${getPageAddress()}?embed${parameters.map(([name, value]) => `&${name}=${value}`).join("")}${hash}`;
  const title = translate("ui.embed_title");
  const frame = `<iframe data-scorelib title="${escapeAttribute(title)}" width="100%" height="${EMBED_HEIGHT}" style="border:0" loading="lazy"\n  src="${escapeAttribute(address)}"></iframe>`;
  const script = `\n<script async src="${escapeAttribute(new URL("embed.js", location.href).href)}"></script>`;
  return (
    <>
      <div class="options">
        <Select
          label={translate("ui.theme")}
          value={theme}
          choices={["", "light", "dark"].map((name) => [name, translate(`ui.theme_${name || "auto"}`)])}
          onChange={setTheme}
        />
        <Select
          label={translate("ui.scores")}
          value={score}
          choices={[["", translate("ui.both_scores")], ...SCORES.map((name) => [name, translate(name)] as const)]}
          onChange={onScoreChange}
        />
        <Checkbox label={translate("ui.summary_only")} value={isSummary} onChange={setSummary} />
        <Checkbox label={translate("ui.resize")} value={isResized} onChange={setResized} />
      </div>
      {hash && <Copyable label={translate("ui.embed_code")} text={frame + (isResized ? script : "")} rows={3} />}
      {hash && <iframe key={address} class="embed-preview" title={title} src={address} height={EMBED_HEIGHT} />}
    </>
  );
}
