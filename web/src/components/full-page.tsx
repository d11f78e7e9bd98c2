import type { ComponentChildren } from "preact";
import { LANGUAGES, type Language, language, translate } from "../i18n";
import { Fold, Select } from "./controls";
import { Conventions } from "./conventions";
import { Details } from "./details";
import { Explainer } from "./explainer";
import { HeadlineCard } from "./headline";
import { InputCard } from "./input-card";
import { Reading } from "./reading";
import { Share } from "./share";

export function FullPage({ isOneFile }: { isOneFile: boolean }) {
  const selectLanguage = (code: string) => {
    language.value = code as Language;
    const address = new URL(location.href);
    address.searchParams.set("lang", code);
    history.replaceState(history.state, "", address);
  };
  const renderPanel = (name: string, content: ComponentChildren) => (
    <Fold kind="major" name={name} summary={<h2>{translate(`ui.${name}`)}</h2>}>
      {() => content}
    </Fold>
  );
  return (
    <>
      <header>
        <p class="brand">scorelib</p>
        <Select
          hasHiddenLabel
          label={translate("ui.language")}
          value={language.value}
          choices={Object.entries(LANGUAGES)}
          onChange={selectLanguage}
        />
        <h1>{translate("ui.title")}</h1>
        <p class="tagline">{translate("ui.tagline")}</p>
      </header>
      <main>
        <div class="result" data-hold-height>
          <Reading />
          <HeadlineCard />
        </div>
        <InputCard />
        <div class="depth">
          <Details />
          <div class="card list panels">
            {renderPanel("conventions", <Conventions />)}
            {renderPanel("share", <Share isOneFile={isOneFile} />)}
            {renderPanel("explainer", <Explainer />)}
          </div>
        </div>
      </main>
      <footer class="hint">
        <span>{translate("ui.private")}</span>
        {!isOneFile && (
          <>
            <a href="offline.html" download="scorelib-offline.html">
              {translate("ui.one_file")}
            </a>
            <a href="notices.txt">{translate("ui.licences")}</a>
          </>
        )}
      </footer>
    </>
  );
}
