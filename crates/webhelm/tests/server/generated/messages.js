// Saves a record, and tells of the answer in a message that may stay, be replaced, or go at once.

const marks = { role: "role=alert", live: "aria-live=polite", named: "class=toast", plain: "" };
document.body.innerHTML = `<nav><a href=/searches>Saved searches</a></nav><h1>Stock</h1><p id=state>No unsaved changes</p>
  <button id=save>Save</button><div id=tray></div>`;
const tray = document.getElementById("tray");
let turn = Number(location.search.slice(1));

document.getElementById("save").onclick = async () => {
  const { path, says } = plan.answers[turn++];
  await fetch(path, { method: "POST" });
  log(path);
  if (!says) return;
  if (plan.lasts !== "piles") tray.textContent = "";
  tray.insertAdjacentHTML("beforeend", `<div ${marks[plan.mark]}>${says}</div>`);
  if (plan.lasts === "flashes") setTimeout(() => (tray.textContent = ""), 60);
  if (plan.lasts === "leaves") setTimeout(() => (location.search = turn), 250);
};
