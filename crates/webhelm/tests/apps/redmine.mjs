// Redmine: find an issue and hand it on, then report a new one with a file. And a flow that reports thirty.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";

import { freePort, PASSWORD } from "./services.mjs";

const serve = (port, folder) => `
  ActiveJob::Base.queue_adapter = :inline
  Setting.notified_events = []
  Attachment.storage_path = "${folder}"
  admin = User.current = User.find_by_login("admin")
  admin.update!(password: "${PASSWORD}", must_change_passwd: false)
  project = Project.create!(name: "Depot", identifier: "depot", trackers: Tracker.all)
  staff = %w[Day Night].map do |shift|
    user = User.new(firstname: shift, lastname: "Shift", mail: "#{shift}@depot.test")
    user.login = shift.downcase
    user.save!
    Member.create!(project: project, user: user, roles: Role.givable.limit(1)).user
  end
  (1..60).each do |bay|
    subject = "#{%w[Gate Ramp Crane Scale][bay % 4]} fault in bay #{bay}"
    Issue.create!(project: project, tracker: Tracker.first, author: admin, subject: subject, assigned_to: staff[bay % 2])
  end
  $LOAD_PATH.concat(Dir["/usr/share/rubygems-integration/all/gems/webrick-*/lib"])
  require "rack/handler/webrick"
  Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: ${port})`;

/** Returns its address, and what answers a query of its database. */
export async function startRedmine(services) {
  const [port, database] = [await freePort(), services.path("redmine.db")];
  copyFileSync("/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", database);
  writeFileSync(services.path("serve.rb"), serve(port, services.folder));
  const env = { RAILS_ENV: "production", RAILS_SERVE_STATIC_FILES: "1", DATABASE_URL: `sqlite3:${database}?timeout=9000` };
  await services.start(port, "bin/rails", ["runner", services.path("serve.rb")], { cwd: "/usr/share/redmine", env });
  return { url: `http://127.0.0.1:${port}`, ask: (query) => services.run("sqlite3", [database, query]) };
}

async function open(services, agent) {
  const { url, ask } = await startRedmine(services);
  await agent.call("navigate", { url: `${url}/login` });
  await agent.fill({ 'textbox "Login"': "admin", "role=password": PASSWORD }, { submit: true, find: "Projects" });
  await agent.click('link "Projects"', { find: "Depot" });
  await agent.click('link "Depot"', { find: "Issues" });
  return ask;
}

export async function redmine(services, agent) {
  const ask = await open(services, agent);
  writeFileSync(services.path("reading.txt"), "412 kg");
  await agent.click('link "Issues"', { find: "Crane fault in bay 42" });
  await agent.click('link "Crane fault in bay 42"');
  await agent.click('link "Edit"');
  await agent.fill({ 'select "Assignee"': "Night Shift", 'select "Priority"': "Urgent", "#issue_notes": "Cable is frayed." }, { submit: true });
  await agent.click('link "Issues"', { find: "New issue" });
  await agent.click('link "New issue"');
  await agent.call("upload", { target: "role=file", paths: ["reading.txt"] });
  const issue = { 'textbox "Subject"': "Scale reads high", 'textbox "Description"': "By 12 kg.\nSince Monday.", 'date "Due date"': "2099-03-01" };
  await agent.fill(issue, { submit_with: await agent.ref('button "Create"'), expect_text: "created" });

  const handed = "issues i join users u on u.id = assigned_to_id join enumerations p on p.id = priority_id join journals j on journalized_id = i.id";
  assert.equal(ask(`select subject, login, p.name, notes from ${handed}`), "Crane fault in bay 42|night|Urgent|Cable is frayed.");
  assert.equal(
    ask("select subject, i.description, due_date, filename from issues i join attachments on container_id = i.id"),
    "Scale reads high|By 12 kg.\r\nSince Monday.|2099-03-01|reading.txt",
  );
}

export async function redmineFlow(services, agent) {
  const ask = await open(services, agent);
  await agent.click('link "Issues"', { find: "New issue" });
  await agent.click('link "New issue"');
  await agent.call("flow", { action: "start" });
  const issue = { subject: "Scale reads high", assignee: "Night Shift", due: "2099-03-01" };
  const fields = { 'textbox "Subject"': issue.subject, 'select "Assignee"': issue.assignee, 'date "Due date"': issue.due };
  await agent.fill(fields, { submit_with: await agent.ref('button "Create"') });
  await agent.call("flow", { action: "save", file: "issue.toml", inputs: Object.entries(issue).map(([name, value]) => ({ name, value })) });

  // Redmine refuses the one that is due before its start.
  const rows = Array.from({ length: 30 }, (_, at) => `Lamp ${at} is out|${at % 2 ? "Day" : "Night"} Shift|${at === 16 ? 2001 : 2099}-04-02`);
  writeFileSync(services.path("rows.csv"), ["Subject|Assignee|Due", ...rows].join("\n"));
  const run = { action: "run", file: "issue.toml", rows: "rows.csv", timeout_ms: 600_000 };
  await assert.rejects(agent.call("flow", run), /29 done, 1 failed.*\nRow 18 failed: .*must be greater than start date/);
  const lamps = "select subject, firstname || ' ' || lastname, due_date from issues i join users u on u.id = assigned_to_id where subject like 'Lamp%' order by i.id";
  assert.equal(ask(lamps), rows.toSpliced(16, 1).join("\n"));
}
