// Passes CDP commands on, and puts each call to webhelm's injected script under the stand-in for Trident.
import { install, run } from "./shim.mjs";

const shim = install(true);
const check = "if (__trident.faults.length) throw new Error(__trident.faults.pop());";

let unfinished = "";
process.stdout.on("error", () => process.exit());
process.stdin.setEncoding("utf8").on("data", (data) => {
  const messages = (unfinished + data).split("\0");
  unfinished = messages.pop();
  for (const message of messages.map((text) => JSON.parse(text))) {
    const { params } = message;
    if (params?.arguments?.[0]?.value?.to === "__webhelm") {
      params.functionDeclaration = `function () { ${shim} ${run(params.functionDeclaration)} ${check} return result; }`;
    }
    process.stdout.write(`${JSON.stringify(message)}\0`);
  }
});
