// The same tasks on Firefox and WebKit.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { FIREFOX, NO_NETWORK, firefoxDevtools, webhelm } from "./contenders.mjs";
import { firefoxFloor } from "./floor.mjs";
import { until } from "./home.mjs";
import { printResults } from "./report.mjs";
import { Site } from "./site.mjs";
import { chosen, measure } from "./tasks.mjs";

const PREFERENCES = {
  "devtools.debugger.remote-enabled": true, "devtools.chrome.enabled": true, "devtools.debugger.prompt-connection": false,
  "browser.aboutwelcome.enabled": false, "browser.preonboarding.enabled": false, "datareporting.policy.dataSubmissionEnabled": false,
};

/** Its first figure includes Firefox's own start. @type {import("./contenders.mjs").Contender} */
async function onRunningFirefox(home) {
  const [profile, socket] = [join(home.path, "profile"), join(home.path, "socket")];
  mkdirSync(profile);
  writeFileSync(join(profile, "user.js"), Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`).join(""));
  const flags = ["--headless", "--no-remote", "--profile", profile, "--start-debugger-server", socket, "about:blank"];
  const firefox = home.start([FIREFOX, ...flags], NO_NETWORK, "ignore");
  await until(() => existsSync(socket));
  const agent = await webhelm(["--rdp", socket])(home);
  return { ...agent, leave: () => void [agent.leave(), firefox.kill()] };
}

const CONTENDERS = {
  "webhelm, Firefox": webhelm(["--browser", "firefox"]),
  "firefox-devtools-mcp": firefoxDevtools,
  "Firefox's floor": firefoxFloor,
  "webhelm, running Firefox": onRunningFirefox,
  "webhelm, WebKit": webhelm(["--browser", "webkit"]),
};
printResults(await measure(chosen(CONTENDERS), await new Site().start()));
