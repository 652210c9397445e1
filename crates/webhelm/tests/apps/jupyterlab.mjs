// JupyterLab: take a figure from the end of a long script, and compute with it in a new notebook.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { freePort, PASSWORD, until, VENV } from "./services.mjs";

export async function jupyterlab(services, agent) {
  const port = await freePort();
  mkdirSync(services.path("work"));
  writeFileSync(services.path("work/rates.py"), Array.from({ length: 400 }, (_, index) => `rate_${index + 1} = ${index * 3}\n`).join(""));
  const flags = [
    "--allow-root", "--no-browser", "--ip=127.0.0.1", `--port=${port}`, `--IdentityProvider.token=${PASSWORD}`, "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  await services.start(port, join(VENV, "jupyter-lab"), flags, { cwd: services.path("work"), env: { HOME: services.folder, PATH: `${VENV}:${process.env.PATH}` } });

  await agent.see(await agent.call("navigate", { url: `http://127.0.0.1:${port}/lab?token=${PASSWORD}` }), "rates.py");
  await agent.see(await agent.call("click", { target: "text=rates.py", count: 2 }), "rate_1 ");
  const script = await agent.call("snapshot", { find: "rate_400" });
  const rate = /rate_400 = (\d+)/.exec(script)[1];
  await agent.click('tab "Launcher"');
  await agent.see(await agent.call("click", { target: "[data-category=Notebook]" }), "Idle");
  const code = `def doubled(rate):\n    return (rate +\n            rate)\n\nprint("total", doubled(${rate}))`;
  await agent.fill({ ".jp-Notebook .cm-content": code });
  await agent.call("press", { key: "Shift+Enter", expect_text: "total 2394" });
  await agent.call("press", { key: "Control+s" });
  await agent.fill({ ".jp-Dialog input[type=text]": "total.ipynb" }, { submit_with: ".jp-Dialog .jp-mod-accept" });

  const cell = () => JSON.parse(readFileSync(services.path("work/total.ipynb"), "utf8")).cells[0];
  await until("the notebook", () => Promise.resolve().then(cell).catch(() => false));
  assert.equal(cell().source.join(""), code);
  assert.deepEqual(cell().outputs[0].text, ["total 2394\n"]);
}
