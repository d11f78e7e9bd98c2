/** The messages between the page and its worker. generated.ts has the types of Python's own requests and replies. */

import type { Answer, ExplainerView, RowPage, SectionView, SharedView } from "./generated";
import type { PackName } from "./packs";

/** A file is sent in chunks. */
export type WorkerInput = { names: string[]; contents: (string | ArrayBuffer[])[] } | { form: string };

export type ToWorker =
  | { type: "pack"; name: PackName; bytes: ArrayBuffer }
  | { type: "request"; request: string; input: WorkerInput | null };

export type FromWorker =
  | { type: "need_pack"; name: PackName }
  | { type: "started" }
  | { type: "progress"; fraction: number }
  | { type: "json"; json: string }
  | { type: "file"; chunks: Uint8Array<ArrayBuffer>[] }
  | { type: "failure"; kind: string };

type OrProblem<Reply> = Reply | Required<Pick<Answer, "problem">>;

/** The reply to each kind of request. */
export type Replies = {
  score: Answer;
  rows: OrProblem<RowPage>;
  section: OrProblem<{ section: SectionView | null }>;
  export: OrProblem<Blob>;
  share: OrProblem<SharedView>;
  explainer: OrProblem<ExplainerView>;
  warm_up: unknown;
};
