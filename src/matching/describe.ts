import { NEAR_MISS_CHANCE } from "./compare/comparer.js";
import type { Model } from "./model/model.js";
import { NO_PARENT, States } from "./model/states.js";
import type { ModelDescription } from "./types.js";

export function describeModel({ settings, layout, total, weights }: Model): ModelDescription {
  const states = new States(layout);
  const isLearned = settings.scoring === "learned";
  const comparisons = layout.comparisons.map(({ name, kind, columns }, index) => {
    const first = states.first(index, NO_PARENT);
    const levels = states.scales[index].levels.map(({ label }, level) => {
      const m = weights.m[first + level];
      const u = Math.max(weights.u[first + level], level === 0 ? 0 : m * NEAR_MISS_CHANCE * weights.u[first]);
      return { label, m, u, weight: Math.log2(m / u) };
    });
    return { name, kind: kind === "modelCode" ? "text" : kind, columns, levels: isLearned ? levels : [] };
  });
  const dependencies = weights.parents.flatMap((parents, index) =>
    parents.slice(0, 1).map((parent) => ({ comparison: comparisons[index].name, on: comparisons[parent].name })),
  );
  return {
    scoring: settings.scoring,
    records: total,
    priorWeight: isLearned ? Math.log2(weights.prior) : 0,
    comparisons,
    dependencies,
  };
}
