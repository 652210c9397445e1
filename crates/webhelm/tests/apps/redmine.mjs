// Redmine: find an issue and hand it on, then report a new one with a file.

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

export async function redmine(services, agent) {
  const [port, database] = [await freePort(), services.path("redmine.db")];
  copyFileSync("/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", database);
  writeFileSync(services.path("serve.rb"), serve(port, services.folder));
  writeFileSync(services.path("reading.txt"), "412 kg");
  const env = { RAILS_ENV: "production", RAILS_SERVE_STATIC_FILES: "1", DATABASE_URL: `sqlite3:${database}?timeout=9000` };
  await services.start(port, "bin/rails", ["runner", services.path("serve.rb")], { cwd: "/usr/share/redmine", env });

  await agent.call("navigate", { url: `http://127.0.0.1:${port}/login` });
  await agent.fill({ 'textbox "Login"': "admin", "role=password": PASSWORD }, { submit: true, find: "Projects" });
  await agent.click('link "Projects"', { find: "Depot" });
  await agent.click('link "Depot"', { find: "Issues" });
  await agent.click('link "Issues"', { find: "Crane fault in bay 42" });
  await agent.click('link "Crane fault in bay 42"');
  await agent.click('link "Edit"');
  await agent.fill({ 'select "Assignee"': "Night Shift", 'select "Priority"': "Urgent", "#issue_notes": "Cable is frayed." }, { submit: true });
  await agent.click('link "Issues"', { find: "New issue" });
  await agent.click('link "New issue"');
  await agent.call("upload", { target: "role=file", paths: ["reading.txt"] });
  const issue = { 'textbox "Subject"': "Scale reads high", 'textbox "Description"': "By 12 kg.\nSince Monday.", 'date "Due date"': "2099-03-01" };
  await agent.fill(issue, { submit_with: await agent.ref('button "Create"'), expect_text: "created" });

  const ask = (query) => services.run("sqlite3", [database, query]);
  const handed = "issues i join users u on u.id = assigned_to_id join enumerations p on p.id = priority_id join journals j on journalized_id = i.id";
  assert.equal(ask(`select subject, login, p.name, notes from ${handed}`), "Crane fault in bay 42|night|Urgent|Cable is frayed.");
  assert.equal(
    ask("select subject, i.description, due_date, filename from issues i join attachments on container_id = i.id"),
    "Scale reads high|By 12 kg.\r\nSince Monday.|2099-03-01|reading.txt",
  );
}
