/** What Python computed at build time. web/runtime/prune.py writes it. */

import type { Language } from "./i18n";
import type { Answer, ExplainerView, FormTable } from "./python/generated";

export type BuildData = {
  firstResults: Record<Language, { answer: Answer; explainer: ExplainerView }>;
  examples: Record<string, FormTable | string> & { pairs: FormTable };
  /** The allowed values of the options that have a fixed set, default first. */
  choices: Record<string, string[]>;
  conventionNames: string[];
  columnFields: string[];
  maxBytes: number;
};

declare const BUILD_DATA: BuildData;

export const buildData = BUILD_DATA;
