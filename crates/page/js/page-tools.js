// Lists and calls the tools that a page declares by WebMCP.

/** @param {protocol.ToolOrder | null} order Without one, it lists them. @returns {Promise<string>} */
export default async function pageTools(order) {
  /** @type {any} */
  const context = /** @type {any} */ (document).modelContext;
  if (!context?.getTools) return JSON.stringify(/** @satisfies {protocol.ToolAnswer} */ ({ kind: isSecureContext ? "absent" : "insecure" }));
  // Another origin's frame may be outside the policy.
  const tools = (await context.getTools()).filter((/** @type {any} */ tool) => tool.origin === location.origin);
  /** @param {any} tool @returns {HTMLFormElement | undefined} */
  const formOf = (tool) => [...tool.window.document.forms].find((form) => form.getAttribute("toolname") === tool.name);
  /** @param {protocol.ToolAnswer} answer */
  const said = (answer) => JSON.stringify(answer);
  if (!order) {
    const fields = (/** @type {any} */ tool) => /** @type {El[]} */ ([...(formOf(tool)?.elements ?? [])]);
    window.__webhelmPicked = tools.flatMap((/** @type {any} */ tool) => (tool.window === window ? fields(tool) : []));
    const declared = tools.map((/** @type {any} */ tool) => ({
      name: tool.name, description: tool.description, schema: tool.inputSchema ?? {},
      fields: fields(tool).length, is_in_frame: tool.window !== window,
    }));
    return said({ kind: "listed", tools: declared });
  }
  const tool = tools.find((/** @type {any} */ one) => one.name === order.name);
  try {
    const result = context.executeTool(tool, JSON.parse(order.input));
    // Such a form answers only once it has been submitted.
    const waits = formOf(tool)?.hasAttribute("toolautosubmit") === false;
    const filled = () => new Promise((resolve) => context.addEventListener("toolactivated", () => resolve(undefined), { once: true }));
    const text = await (waits ? Promise.race([result, filled()]) : result);
    return said(waits && text === undefined ? { kind: "waiting" } : { kind: "answered", text: text ?? "" });
  } catch (error) {
    return said({ kind: "failed", reason: /** @type {Error} */ (error).message });
  }
}
