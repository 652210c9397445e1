// One job in Redmine through each server: sign in, find an issue in the list, and hand it on.

import assert from "node:assert/strict";

import { ON_CHROMIUM, ROOT } from "./contenders.mjs";
import { Home } from "./home.mjs";
import { printTable, shown } from "./report.mjs";
import { chosen, lookFor, median, tokeniser } from "./tasks.mjs";

/** The tests' code has no types. @param {string} name */
const fromTests = (name) => import(`${ROOT}crates/webhelm/tests/apps/${name}.mjs`);
const [{ PASSWORD, Services }, { startRedmine }] = await Promise.all(["services", "redmine"].map(fromTests));
const services = new Services();
/** @type {{url: string, ask: (query: string) => string}} */
const { url, ask } = await startRedmine(services);

/** The list's first page has the issues from 36 on. @param {import("./contenders.mjs").Agent} agent @param {number} issue */
async function job(agent, issue) {
  const subject = ask(`select subject from issues where id = ${issue}`);
  const started = performance.now();
  let page = await lookFor(agent, "Password", agent.open(`${url}/login`));
  await lookFor(agent, "My page", agent.submit(page, [
    { name: "Login", kind: "textbox", value: "admin" }, { name: "Password", kind: "textbox", value: PASSWORD },
  ], "Login"));
  page = await lookFor(agent, subject, agent.open(`${url}/projects/depot/issues`));
  page = await lookFor(agent, "Related issues", agent.click(page, subject));
  page = await lookFor(agent, "Change properties", agent.click(page, "Edit"));
  await lookFor(agent, "Successful update", agent.submit(page, [
    { name: "Priority", kind: "combobox", value: "Urgent" }, { name: "Assignee", kind: "combobox", value: "Night Shift" },
    { name: "Subject", kind: "textbox", value: `${subject}, cable frayed` },
  ], "Submit"));
  const [ms, replies] = [performance.now() - started, agent.client?.replies ?? []];
  const stored = "select subject, login, p.name from issues i join users u on u.id = assigned_to_id join enumerations p on p.id = priority_id";
  assert.equal(ask(`${stored} where i.id = ${issue}`), `${subject}, cable frayed|night|Urgent`);
  return [ms, replies.length, tokeniser.encode(replies.join("")).length];
}

/** A browser's start is not part of the job. @param {import("./contenders.mjs").Contender} contender @param {number} issue */
async function sample(contender, issue) {
  const home = new Home();
  try {
    const agent = await contender(home);
    await agent.open(`${url}/robots.txt`);
    agent.client?.replies.splice(0);
    return await job(agent, issue).finally(agent.leave);
  } finally {
    await home.remove();
  }
}

const trials = Object.entries(chosen(ON_CHROMIUM)).map(([name, contender]) => ({ name, contender, samples: /** @type {number[][]} */ ([]) }));
try {
  let issue = 60;
  // Redmine is slow the first time that it draws a page.
  await sample(ON_CHROMIUM.webhelm, issue--);
  for (let round = 0; round < Number(process.env.BENCH_ROUNDS ?? 3); round++) {
    for (const { name, contender, samples } of trials) {
      await sample(contender, issue--).then((figures) => samples.push(figures), (error) => {
        console.error(`${name} failed: ${error.message}`);
        process.exitCode = 1;
      });
    }
  }
} finally {
  await services.end();
}
const rows = ["ms", "Calls", "Tokens"].map((label, at) => [label, ...trials.map(({ samples }) => shown(median(samples.map((one) => one[at]))))]);
printTable([["", ...trials.map(({ name }) => name)], ...rows]);
