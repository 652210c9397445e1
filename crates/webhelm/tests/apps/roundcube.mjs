// Roundcube: read an invoice and flag it, then mail its amount to two addresses with a file.

import assert from "node:assert/strict";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { createInterface } from "node:readline";

import { freePort, PASSWORD, until } from "./services.mjs";

const OWNER = userInfo().uid ? userInfo().username : "www-data";

const dovecot = (folder, port) => `
  base_dir = ${folder}/run
  state_dir = ${folder}/run
  log_path = /dev/stderr
  protocols = imap
  listen = 127.0.0.1
  ssl = no
  first_valid_uid = 1
  mail_location = maildir:${folder}/mail
  service imap-login {
    inet_listener imap {
      port = ${port}
    }
  }
  passdb {
    driver = static
    args = password=${PASSWORD}
  }
  userdb {
    driver = static
    args = uid=${OWNER} gid=${OWNER} home=${folder}/mail
  }`;

const config = (folder, imap, smtp) => `<?php $config = [
  "db_dsnw" => "sqlite:///${folder}/roundcube.db", "imap_host" => "127.0.0.1:${imap}", "smtp_host" => "127.0.0.1:${smtp}", "smtp_user" => "",
  "mail_domain" => "depot.test", "des_key" => "${"d".repeat(24)}", "create_default_folders" => true, "temp_dir" => "${folder}",
  "log_dir" => "${folder}", "enable_spellcheck" => false,
];`;

/** Takes any mail, and keeps all that its client says. */
function mailServer(heard) {
  return createServer((socket) => {
    let inMessage = false;
    socket.write("220 ready\r\n");
    createInterface(socket).on("error", () => {}).on("line", (line) => {
      heard.push(line);
      if (inMessage && line !== ".") return;
      inMessage = line === "DATA";
      socket.write(inMessage ? "354 go on\r\n" : line === "QUIT" ? "221 bye\r\n" : "250 fine\r\n");
    });
  });
}

export async function roundcube(services, agent) {
  const [folder, imap, heard] = [services.folder, await freePort(), []];
  mkdirSync(services.path("mail/cur"), { recursive: true });
  for (let number = 1; number <= 64; number++) {
    const [sender, subject] = [["Accounts", "Invoice"], ["Haulage", "Delivery"], ["Canteen", "Menu"]][number % 3];
    const date = new Date(Date.UTC(2020, 0, number)).toUTCString();
    const message = `From: ${sender} <${sender}@depot.test>\nTo: office@depot.test\nSubject: ${subject} ${number}\nDate: ${date}\n\nAmount: ${number * 7}.50 EUR\n`;
    writeFileSync(services.path(`mail/cur/${1000 + number}.depot:2,${number % 5 ? "S" : ""}`), message);
  }
  chmodSync(folder, 0o755);
  services.run("chown", ["-R", `${OWNER}:`, "mail"]);
  writeFileSync(services.path("dovecot.conf"), dovecot(folder, imap));
  await services.start(imap, "/usr/sbin/dovecot", ["-F", "-c", services.path("dovecot.conf")]);
  for (const name of ["defaults.inc.php", "mimetypes.php"]) cpSync(`/etc/roundcube/${name}`, services.path(name));
  writeFileSync(services.path("config.inc.php"), config(folder, imap, await services.listen(mailServer(heard))));
  services.run("sqlite3", ["roundcube.db"], { input: readFileSync("/usr/share/roundcube/SQL/sqlite.initial.sql") });
  writeFileSync(services.path("receipt.txt"), "paid");
  const url = await services.php(await freePort(), "/var/lib/roundcube/public_html", { ROUNDCUBE_CONFIG_DIR: `${folder}/` });

  await agent.call("navigate", { url });
  await agent.fill({ 'textbox "Username"': "office", 'password "Password"': PASSWORD }, { submit: true });
  const amount = /Amount: ([\d.]+)/.exec(await agent.click('link "Invoice 60"'))[1];
  await agent.click('clickable "Not Flagged"', { beside: 'Invoice 60"' });
  await agent.click('button "Compose"');
  await agent.fill({ "label=To": "yard@depot.test, gate@depot.test", 'textbox "Subject"': "Invoice 60 is paid", "#composebody": `It was ${amount} EUR.` });
  await agent.call("upload", { target: await agent.ref('button "Attach a file"'), paths: ["receipt.txt"] });
  await agent.click('button "Send"', { find: "Sent" });

  await until("the mail", () => heard.includes("."));
  assert.deepEqual(heard.filter((line) => line.startsWith("RCPT")), ["RCPT TO:<yard@depot.test>", "RCPT TO:<gate@depot.test>"]);
  for (const line of ["Subject: Invoice 60 is paid", "It was 420.50 EUR.", btoa("paid")]) assert.ok(heard.includes(line), line);
  assert.deepEqual(readdirSync(services.path("mail/cur")).filter((name) => /,.*F/.test(name)).map((name) => name.split(".")[0]), ["1060"]);
}
