// Starts a fixed script in Firefox's parent process, in a global of its own: the console's belongs to a window, which
// the person may close.

/* exported start */
/** @param {{source: string, settings: unknown}} request */
function start(request) {
  const system = Services.scriptSecurityManager.getSystemPrincipal();
  const sandbox = Cu.Sandbox(system, { sandboxName: "webhelm", wantGlobalProperties: ["ChromeUtils"] });
  Object.assign(sandbox, { Services, BrowsingContext });
  return Cu.evalInSandbox(`(${request.source}\n)`, sandbox)(request.settings);
}
