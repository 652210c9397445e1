// Makes every other package from the wheels in a folder: archives, npm's packages, MCP bundles, and their checksums.
//   node packaging/pack.mjs FOLDER

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** By a wheel's tag. The names are Node's. */
const PLATFORMS = [
  { tag: /manylinux.*x86_64/, os: "linux", cpu: "x64", target: "x86_64-unknown-linux-gnu" },
  { tag: /manylinux.*aarch64/, os: "linux", cpu: "arm64", target: "aarch64-unknown-linux-gnu" },
  { tag: /macosx.*arm64/, os: "darwin", cpu: "arm64", target: "aarch64-apple-darwin" },
  { tag: /macosx.*x86_64/, os: "darwin", cpu: "x64", target: "x86_64-apple-darwin" },
  { tag: /win_amd64/, os: "win32", cpu: "x64", target: "x86_64-pc-windows-msvc" },
];

const [root, out] = [fileURLToPath(new URL("..", import.meta.url)), resolve(process.argv[2])];
const wheels = readdirSync(out).filter((name) => name.endsWith(".whl"));
const versions = new Set(wheels.map((name) => name.split("-")[1]));
if (versions.size !== 1) throw new Error(`${out} needs wheels of one version, and has: ${wheels.join(", ") || "none"}`);
const [version] = versions;
const about = { version, description: "An MCP server that lets an AI agent work in a browser", license: "MIT AND MPL-2.0" };
const work = mkdtempSync(join(tmpdir(), "webhelm-pack-"));

/** @param {string} cwd @param {string} program @param {string[]} words */
const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, stdio: ["ignore", "pipe", "inherit"] });

/** @param {string} name @param {Record<string, string | object>} files Each is a path to copy, or else JSON. */
function folder(name, files) {
  const path = join(work, name);
  mkdirSync(path);
  for (const [file, content] of Object.entries({ LICENSE: "LICENSE", ...files })) {
    if (typeof content === "string") cpSync(resolve(root, content), join(path, file), { recursive: true });
    else writeFileSync(join(path, file), JSON.stringify(content, null, 2));
  }
  return path;
}

/** @param {{name: string} & Record<string, unknown>} fields @param {Record<string, string>} files */
function npmPackage(fields, files) {
  run(folder(fields.name, { ...files, "package.json": { ...fields, ...about } }), "npm", "pack", "--silent", "--pack-destination", out);
  return fields.name;
}

/** Returns the name of its npm package. @param {string} wheel */
function pack(wheel) {
  const platform = PLATFORMS.find(({ tag }) => tag.test(wheel));
  if (!platform) throw new Error(`${wheel} is for no known platform`);
  const { os, cpu, target } = platform;
  const [file, name] = [os === "win32" ? "webhelm.exe" : "webhelm", `webhelm-v${version}-${target}`];
  run(work, "unzip", "-qj", join(out, wheel), `*.data/scripts/${file}`, "-d", target);
  const binary = { [file]: join(work, target, file) };
  chmodSync(binary[file], 0o755);

  folder(name, { ...binary, "README.md": "README.md", docs: "docs" });
  if (os === "win32") run(work, "zip", "-qr", join(out, `${name}.zip`), name);
  else run(work, "tar", "-czf", join(out, `${name}.tar.gz`), name);

  const manifest = {
    manifest_version: "0.3", name: "webhelm", ...about, author: { name: "webhelm" }, compatibility: { platforms: [os] },
    server: {
      type: "binary", entry_point: file,
      mcp_config: { command: `\${__dirname}/${file}`, args: [], env: { WEBHELM_HEADLESS: "${user_config.headless}" } },
    },
    user_config: { headless: { type: "boolean", title: "Hide the browser", description: "Work without a window", default: false } },
  };
  const bundle = folder(`${name}-bundle`, { ...binary, "manifest.json": manifest });
  run(work, "npx", "--yes", "--loglevel=error", "@anthropic-ai/mcpb@2.1.2", "pack", bundle, join(out, `${name}.mcpb`));

  return npmPackage({ name: `webhelm-${os}-${cpu}`, os: [os], cpu: [cpu], ...(os === "linux" && { libc: ["glibc"] }), preferUnplugged: true }, binary);
}

try {
  const optionalDependencies = Object.fromEntries(wheels.map((wheel) => [pack(wheel), version]));
  const files = { "launcher.mjs": "packaging/launcher.mjs", "README.md": "crates/webhelm/README.md" };
  npmPackage({ name: "webhelm", bin: { webhelm: "launcher.mjs" }, engines: { node: ">=18" }, optionalDependencies }, files);
  writeFileSync(join(out, "SHA256SUMS"), run(out, "shasum", "-a", "256", ...readdirSync(out).filter((name) => name.startsWith("webhelm"))));
} finally {
  rmSync(work, { recursive: true });
}
