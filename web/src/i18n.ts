/** The page's own labels. Python formats every result, so only counts and chart axes are formatted here. */

import { computed, signal } from "@preact/signals";
import en from "../../scorelib/locales/en.json";
import ko from "../../scorelib/locales/ko.json";
import ru from "../../scorelib/locales/ru.json";

export const LANGUAGES = { en: "English", ko: "한국어", ru: "Русский" };
export type Language = keyof typeof LANGUAGES;

const CATALOGUES: Record<Language, Record<string, string>> = { en, ko, ru };

export const language = signal<Language>("en");
const numberFormat = computed(() => new Intl.NumberFormat(language.value, { maximumSignificantDigits: 9 }));

export function findLanguage(tags: readonly (string | null)[]): Language {
  const known = tags.map((tag) => tag?.toLowerCase().split("-")[0] ?? "").find((tag) => Object.hasOwn(LANGUAGES, tag));
  return (known as Language | undefined) ?? "en";
}

export const formatNumber = (value: number) => numberFormat.value.format(value).replace("-", "−");

export function translate(code: string, values: Record<string, string | number> = {}): string {
  const entry = CATALOGUES[language.value][code];
  if (entry === undefined) throw new Error(`No message for ${code}`);
  return entry.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? "";
    return typeof value === "number" ? formatNumber(value) : value;
  });
}
