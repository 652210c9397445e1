// Runs axe-core in one document, and leaves the elements that it names for the injected script.

/** These are about a page as a whole. */
const TOP_RULES = ["bypass", "document-title", "html-has-lang", "landmark-one-main", "page-has-heading-one", "region"];

/** @param {protocol.AuditOrder} order @param {typeof import("axe-core")} axe @returns {Promise<string>} */
export default async function audit({ rule, most, scoped }, axe) {
  const off = ["frame-tested", ...(window === window.top && !scoped ? [] : TOP_RULES)];
  const rules = axe.getRules().map(({ ruleId }) => ruleId).filter((id) => !off.includes(id) || (!scoped && TOP_RULES.includes(id)));
  if (rule && !rules.includes(rule)) return JSON.stringify(/** @satisfies {protocol.Audited} */ ({ rules, violations: [], undecided: [], frames: 0 }));
  const scope = scoped ? window.__webhelmPicked?.[0] : undefined;
  const within = scope && (scope.matches("iframe,frame") ? 1 : scope.querySelectorAll("iframe,frame").length);
  const results = await axe.run(scope ?? document, {
    iframes: false, preload: false, elementRef: true, selectors: false, resultTypes: ["violations"],
    ...(rule && !off.includes(rule) && { runOnly: { type: "rule", values: [rule] } }),
    rules: Object.fromEntries(off.map((id) => [id, { enabled: false }])),
  });
  const found = results.violations.filter(({ id }) => !rule || id === rule);
  window.__webhelmPicked = found.flatMap(({ nodes }) => nodes.slice(0, most).map(({ element }) => /** @type {El} */ (element)));
  const violations = found.map(({ id, impact, help, nodes }) => ({
    rule: id, impact: impact ?? "minor", help, count: nodes.length,
    // Where any of several things would mend it, the rule's own words say more than the first.
    reasons: nodes.slice(0, most).map(({ any, all, none }) => [...(any.length > 1 ? [] : any), ...all, ...none][0]?.message ?? ""),
  }));
  return JSON.stringify(/** @satisfies {protocol.Audited} */ ({ rules: [], violations, frames: within ?? 0, undecided: results.incomplete.map(({ id }) => id) }));
}
