// Does each job named, or all, and prints its calls and bytes. See scripts/apps.

import { Agent } from "./agent.mjs";
import { django } from "./django.mjs";
import { antd, elementPlus, mui } from "./forms.mjs";
import { jupyterlab } from "./jupyterlab.mjs";
import { NameComparison } from "./names.mjs";
import { redmine, redmineFlow } from "./redmine.mjs";
import { roundcube } from "./roundcube.mjs";
import { Services } from "./services.mjs";
import { streamlit } from "./streamlit.mjs";
import { wordpress } from "./wordpress.mjs";

const JOBS = { redmine, "redmine-flow": redmineFlow, django, wordpress, roundcube, jupyterlab, streamlit, "element-plus": elementPlus, antd, mui };

const asked = process.argv.slice(2).filter((word) => !["--names", "--whole"].includes(word));
const unknown = asked.find((name) => !JOBS[name]);
if (unknown) throw new Error(`There is no job ${unknown}. There are: ${Object.keys(JOBS).join(", ")}.`);
const names = process.argv.includes("--names") ? new NameComparison() : null;

const results = {};
for (const name of asked.length ? asked : Object.keys(JOBS)) {
  const services = new Services();
  const agent = await new Agent().start(services.folder);
  agent.finds = !process.argv.includes("--whole");
  if (names) agent.after = () => names.compare(agent.client, services.folder);
  const failure = await JOBS[name](services, agent).catch((error) => error);
  if (failure) {
    console.error(`${name} failed: ${failure.message.slice(0, 3000)}`);
    process.exitCode = 1;
  }
  results[name] = { passed: !failure, calls: agent.calls, bytes: agent.bytes };
  await agent.leave();
  await services.end();
}
console.table(results);
if (names && !names.report()) process.exitCode = 1;
