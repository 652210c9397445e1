// Django's admin: a flow that was recorded on 4.2 runs on the latest version, from a shell.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { freePort, ROOT } from "./services.mjs";

const PASSWORD = "correct horse & battery";

function serve(services, version, port) {
  const packages = join(ROOT, "target/django");
  mkdirSync(services.path(version));
  const env = { PYTHONPATH: `${join(packages, version)}:${join(ROOT, "crates/webhelm/tests/django")}` };
  const script = `import project, signal; project.start(${port}); signal.pause()`;
  return services.start(port, join(packages, "python/bin/python"), ["-B", "-c", script], { env, cwd: services.path(version) });
}

export async function django(services, agent) {
  const port = await freePort();
  await serve(services, "old", port);
  await agent.call("navigate", { url: `http://127.0.0.1:${port}/admin/` });
  await agent.fill({ 'textbox "Username"': "clerk", "role=password": PASSWORD }, { submit: true });
  await agent.call("flow", { action: "start" });
  await agent.click('link "Add"', { beside: '"Claims"' });
  const claim = { item: "Boiler", supplier: "Foundry 137", site: "Norway", amount: "1204.50", due: "2027-03-01" };
  const labels = ['textbox "Item"', 'combobox "Supplier"', 'select "Site"', 'number "Amount"', 'textbox "Due"'];
  await agent.fill(Object.fromEntries(Object.values(claim).map((value, at) => [labels[at], value])), { submit: true });
  await agent.call("flow", { action: "save", file: "claim.toml", inputs: Object.entries(claim).map(([name, value]) => ({ name, value })) });

  await services.stop();
  await serve(services, "latest", port);
  const rows = ["Item;Supplier;Site;Amount;Due", "Valve;Foundry 001;Chile;12,5;2.4.2027", "Dam;Foundry 002;Chile;123456789;3.4.2027", "007;Foundry 010;Norway;3;4.4.2027"];
  writeFileSync(services.path("rows.csv"), rows.join("\n"));
  writeFileSync(services.path("secrets.env"), `PASSWORD='${PASSWORD}'\nPASSWORD_ORIGINS=http://127.0.0.1:${port}`);
  const printed = agent.shell(["flow", "run", "claim.toml", "--rows", "rows.csv", "--secrets", "secrets.env"]);
  assert.match(printed, /2 done, 1 failed.*\nRow 3 failed: .*no more than 8 digits/);
  const query = "select item, name, site, amount, due from claims_claim join claims_supplier s on s.id = supplier_id";
  assert.equal(services.run("sqlite3", ["latest/claims.sqlite3", query]), "Valve|Foundry 001|cl|12.5|2027-04-02\n007|Foundry 010|no|3|2027-04-04");
}
