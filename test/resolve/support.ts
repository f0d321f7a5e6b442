import { run } from "../../src/index.js";
import { csv, makeProject } from "../support/project.js";

export const PARTS = ["members", "records", "review", "provenance", "changes", "history"];
const OUTPUTS = ["", ...PARTS.map((part) => `.${part}`)];
export const outputsOf = (step) => OUTPUTS.map((part) => ({ from: step + part, rows: true }));

function tablesOf({ summary, rows }, step) {
  const { members, ...parts } = Object.fromEntries(PARTS.map((part) => [part, rows[`${step}.${part}`]]));
  const ids = Object.fromEntries(members.map(({ source, key, entity_id }) => [`${source}:${key}`, entity_id]));
  const names = Object.keys(ids).sort();
  const groups = [...new Set(names.map((name) => ids[name]))].map((id) => names.filter((name) => ids[name] === id));
  const merged = groups.flatMap((group) => (group.length > 1 ? [group.join(" ")] : []));
  return { summary, figures: summary.tables[step], golden: rows[step], members, ...parts, ids, merged };
}

/** Resolves sources given as lines of CSV, keyed by id unless a source is given in full. */
export async function resolved(inputs, resolve = {}, steps = {}, options = {}) {
  const sources = Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, Array.isArray(input) ? keyed(input) : input]),
  );
  const people = { resolve: { from: Object.keys(sources), ...resolve } };
  return tablesOf(await run({ sources, steps: { ...steps, people }, outputs: outputsOf("people") }, options), "people");
}

export const keyed = (lines, settings = {}) => ({ text: csv(...lines), key: "id", ...settings });

/** Settings under which records are one entity exactly when their `tag` is equal, so a test can choose the clusters. */
export const BY_TAG = { fields: {}, exact: ["tag"] };

/** A pipeline with state, run again and again. Each source is written as `"1a 2a 3b"`: each record's key and tag. */
export function nightly() {
  const folder = makeProject();
  const rowsOf = (text) =>
    [...text.matchAll(/(\d+)([a-z]+)(?:=(\w+))?/g)].map(([, id, tag, note]) => `${id},tag${tag},${note ?? ""}`);
  const pipelineOf = (inputs, { step = "people", source = {}, ...resolve } = {}) => ({
    state: "state",
    keepRuns: 1,
    sources: Object.fromEntries(
      Object.entries(inputs).map(([name, text]) => [
        name,
        keyed(["id,tag,note", ...rowsOf(text)], { allowShrink: true, ...source }),
      ]),
    ),
    steps: step ? { [step]: { resolve: { from: Object.keys(inputs), ...BY_TAG, ...resolve } } } : {},
    outputs: step ? outputsOf(step) : [],
  });
  return {
    ...folder,
    async night(inputs, settings = {}) {
      folder.save({ "onefold.yaml": pipelineOf(inputs, settings) });
      const result = await folder.run();
      return settings.step === null ? undefined : tablesOf(result, settings.step ?? "people");
    },
  };
}

export const feed = (changes) => changes.map(({ change, entity_id, previous_id }) => [change, entity_id, previous_id]);
