/** A control for each convention of the scores. */

import { buildData } from "../build-data";
import { translate } from "../i18n";
import { conventions, setOptions } from "../state/input";
import { Checkbox, Select, TextField } from "./controls";

export function Conventions() {
  const options = conventions.value;
  const setValue = (name: string) => (value: string | boolean) => setOptions({ [name]: value || undefined });
  const renderChoice = (name: string) => {
    const values = buildData.choices[name] ?? [];
    return (
      <Select
        label={translate(`option.${name}`)}
        value={String(options[name] ?? values[0])}
        choices={values.map((value) => [value, translate(`option.${name}.${value}`)])}
        onChange={setValue(name)}
      />
    );
  };
  const renderText = (name: string, placeholder: string) => (
    <TextField
      label={translate(`option.${name}`)}
      value={String(options[name] ?? "")}
      placeholder={placeholder}
      onChange={setValue(name)}
    />
  );
  return (
    <div class="options">
      {renderChoice("base")}
      {renderText("clip", "1e-15")}
      {renderChoice("brier")}
      {renderChoice("aggregate")}
      {renderChoice("primary")}
      {renderText("bins", "10")}
      <Checkbox label={translate("option.balance")} value={options.balance === true} onChange={setValue("balance")} />
    </div>
  );
}
