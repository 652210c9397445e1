// One form each in Element Plus, Ant Design and MUI, filled in one call and judged by what it posts.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const PAGE = "<!doctype html><meta charset=utf-8><title>Order</title><link rel=stylesheet href=/form.css><div id=app></div><script src=/form.js></script>";

/** For each label, what the agent gives and then what the form posts, if that differs. */
const COMMON = {
  Customer: ["Harbour Ltd"], Remarks: ["Call first.\nUse gate 4."], Region: ["South"], Depot: ["Depot 731"], Goods: [["Steel", "Paint"]],
  Labels: [["fragile", "rush job"]], Pallets: ["14", 14], Shift: ["Night"], Extras: [["Crane", "Tarpaulin"]], Insured: [true], Cooled: [true],
  Payment: ["Invoice"], Discount: ["35", 35], Rating: ["4", 4], Due: ["5 March 2030", "2030-03-05"],
};
const WITH_PANELS = {
  ...COMMON, Site: ["Norway / Vestland / Bergen", ["Norway", "Vestland", "Bergen"]], Period: [["2030-02-10", "2030-04-02"]],
  Team: ["Packers"], "Pick-up": ["14:30"],
};

function form(entry, fields) {
  return async (services, agent) => {
    const { outputFiles } = buildSync({
      entryPoints: { form: fileURLToPath(new URL(`forms/${entry}`, import.meta.url)) }, outdir: "/", bundle: true, write: false,
      alias: { vue: "vue/dist/vue.esm-bundler.js" }, define: { "process.env.NODE_ENV": '"production"' },
    });
    const posted = [];
    const port = await services.listen(createServer(async (request, response) => {
      if (request.method === "POST") posted.push(await json(request));
      const type = { "/": "text/html", "/form.css": "text/css" }[request.url] ?? "text/javascript";
      response.writeHead(200, { "content-type": type }).end(request.url === "/" ? PAGE : outputFiles.find((file) => file.path === request.url)?.text);
    }));

    await agent.call("navigate", { url: `http://127.0.0.1:${port}/` });
    const each = (make) => Object.fromEntries(Object.entries(fields).map(make));
    await agent.fill(each(([label, [given]]) => [`label=${label}`, given]), { submit: true });
    assert.deepEqual(posted, [each(([label, values]) => [label, values.at(-1)])]);
  };
}

export const elementPlus = form("element-plus.mjs", WITH_PANELS);
export const antd = form("antd.mjs", WITH_PANELS);
export const mui = form("mui.mjs", COMMON);
