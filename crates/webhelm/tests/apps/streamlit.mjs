// Streamlit: read a data grid, and fill a form that has one of each kind of widget.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { freePort, VENV } from "./services.mjs";

export async function streamlit(services, agent) {
  const [port, page] = [await freePort(), fileURLToPath(new URL("booking.py", import.meta.url))];
  const flags = ["--server.address=127.0.0.1", `--server.port=${port}`, "--server.headless=true", "--browser.gatherUsageStats=false"];
  await services.start(port, join(VENV, "streamlit"), ["run", page, ...flags], { env: { HOME: services.folder, PYTHONDONTWRITEBYTECODE: "1" } });

  const shown = await agent.call("navigate", { url: `http://127.0.0.1:${port}` });
  await agent.see(shown, "Carrier");
  assert.match(/B2 \|/.test(shown) ? shown : await agent.call("table"), /B2\W+6/);
  await agent.fill({
    "label=Carrier": "Rail", "label*=Bay": "B150", "label*=Goods": ["Steel", "Paint"], "label=Shift": "Night", "label=Pallets": "14",
    "label=Day of arrival": "2030-03-05", "label=Cooled": true, "label=Hours": "5",
  }, { submit: true, expect_text: "is booked" });

  assert.deepEqual(JSON.parse(services.run("sqlite3", ["bookings.db", "select * from bookings"])), {
    carrier: "Rail", bay: "B150", goods: ["Steel", "Paint"], shift: "Night", pallets: 14, day: "2030-03-05", cooled: true, hours: 5,
  });
}
