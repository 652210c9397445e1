// Starts a fixed script in Firefox's parent process, in a global of its own: the console's belongs to a window, which
// the person may close.

/* exported start */
/** @param {{source: string, extras?: string, settings: unknown}} request */
function start(request) {
  const system = Services.scriptSecurityManager.getSystemPrincipal();
  const sandbox = Cu.Sandbox(system, { sandboxName: "webhelm", wantGlobalProperties: ["ChromeUtils", "btoa", "TextEncoder"] });
  Object.assign(sandbox, { Services, BrowsingContext });
  const [main, more] = [request.source, request.extras].map((source) => source && Cu.evalInSandbox(`(${source}\n)`, sandbox));
  return main(request.settings, more?.());
}
