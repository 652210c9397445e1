// WordPress: bin a post and file another through their rows, then publish one in the block editor.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";

import { freePort, PASSWORD } from "./services.mjs";

const config = (socket) => `<?php
  foreach (["DB_NAME" => "site", "DB_USER" => "root", "DB_PASSWORD" => "", "DB_HOST" => "localhost:${socket}", "DB_CHARSET" => "utf8mb4",
    "WP_HTTP_BLOCK_EXTERNAL" => true, "DISABLE_WP_CRON" => true] as $name => $value) define($name, $value);
  $table_prefix = "wp_";
  require_once ABSPATH . "wp-settings.php";`;

const seed = (port) => `<?php
  const WP_INSTALLING = true, WP_SITEURL = "http://127.0.0.1:${port}";
  $_SERVER["HTTP_HOST"] = "127.0.0.1:${port}";
  function wp_new_blog_notification() {}
  require "site/wp-load.php";
  require "site/wp-admin/includes/upgrade.php";
  wp_install("Depot", "admin", "admin@depot.test", false, "", "${PASSWORD}");
  update_option("show_avatars", 0);
  update_option("permalink_structure", "");
  wp_insert_term("Rosters", "category");
  foreach (range(1, 24) as $week) {
    wp_insert_post(["post_title" => "Roster for week $week", "post_status" => "publish", "post_author" => 1, "post_date" => "2020-01-$week"]);
  }`;

export async function wordpress(services, agent) {
  const [port, dataPort, socket] = [await freePort(), await freePort(), services.path("db.sock")];
  const data = ["--no-defaults", `--datadir=${services.path("db")}`, `--user=${userInfo().username}`];
  services.run("mariadb-install-db", data);
  await services.start(dataPort, "mariadbd", [...data, `--socket=${socket}`, `--port=${dataPort}`, "--bind-address=127.0.0.1", "--skip-grant-tables"]);
  const ask = (query) => services.run("mariadb", ["--no-defaults", "-S", socket, "-Nre", query]);
  ask("create database site");
  // Debian's package has links that lead nowhere.
  services.run("sh", ["-c", "cp -rL /usr/share/wordpress site || true"]);
  writeFileSync(services.path("site/wp-config.php"), config(socket));
  services.run("php", [], { input: seed(port) });
  const url = await services.php(port, services.path("site"));

  await agent.call("navigate", { url: `${url}/wp-admin/` });
  await agent.fill({ 'textbox "Username or Email Address"': "admin", 'password "Password"': PASSWORD }, { submit: true, find: "Posts" });
  await agent.click('link "Posts"', { find: "week 22" });
  await agent.click('link "Move “Roster for week 22” to the Trash"', { find: "week 23" });
  await agent.click('button "Quick edit “Roster for week 23” inline"');
  await agent.fill({ 'checkbox "Rosters"': true, 'textbox "Title"': "Roster for the audit" }, { submit_with: await agent.ref('button "Update"') });
  await agent.call("navigate", { url: `${url}/wp-admin/post-new.php` });
  await agent.click('button "Close dialog"', { beside: "button" });
  await agent.fill({ 'textbox "Add title"': "Gate 3 is shut" });
  await agent.click('button "Add default block"');
  await agent.call("type", { text: "Use gate 4.\nUntil Friday." });
  await agent.click('button "Publish"');
  await agent.click('button "Publish"', { expect_text: "is now live" });

  assert.equal(ask("select post_title from site.wp_posts where post_status = 'trash'"), "Roster for week 22");
  const filed = "site.wp_posts join site.wp_term_relationships on object_id = ID join site.wp_terms on term_id = term_taxonomy_id";
  assert.equal(ask(`select post_title from ${filed} where name = 'Rosters'`), "Roster for the audit");
  const published = ask("select post_content from site.wp_posts where post_title = 'Gate 3 is shut' and post_status = 'publish'");
  assert.deepEqual(published.match(/<p>.*<\/p>/g), ["<p>Use gate 4.</p>", "<p>Until Friday.</p>"]);
}
