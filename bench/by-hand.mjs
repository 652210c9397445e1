// The job of flows.mjs, as one would write it for Playwright. It keeps no journal, and reads no field back.

import { readFileSync } from "node:fs";

import { chromium } from "@playwright/test";

const [url, executablePath, ...args] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage();
for (const line of readFileSync("rows.csv", "utf8").trim().split("\n").slice(1)) {
  const [name, email, phone, country, urgent, notes] = line.split(",");
  await page.goto(url);
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Phone").fill(phone);
  await page.getByLabel("Country").selectOption(country);
  await page.getByLabel("Urgent").setChecked(urgent === "true");
  await page.getByLabel("Notes").fill(notes);
  await page.getByRole("button", { name: "Send" }).click();
  console.log(await page.getByRole("heading", { name: "Receipt" }).textContent());
}
await browser.close();
