// Shows some records at a time, as a list or one by one, and logs which of them each button was for.

const cells = (record, tag) => record.map((text) => `<${tag} data-text>${text}</${tag}>`).join(" ");
const buttons = "<button>Edit</button> <button>Delete</button>";
const layouts = {
  table: ["<table><thead><tr><th>Who<th>What<th>Sum<th>Due<th></thead><tbody id=box></table>", (r) => `<tr>${cells(r, "td")}<td>${buttons}`],
  inputs: ["<table><tbody id=box></table>", (r) => `<tr>${r.map((text) => `<td><input data-text value="${text}">`).join("")}<td>${buttons}`],
  list: ["<ul id=box></ul>", (r) => `<li>${cells(r, "span")} ${buttons}`],
  cards: ["<div id=box></div>", (r) => `<div><h3 data-text>${r[0]}</h3>${cells(r.slice(1), "div")}<div>${buttons}</div></div>`],
  grid: ["<div role=grid id=box></div>", (r) => `<div role=row>${cells(r, "span role=gridcell")}<span role=gridcell>${buttons}</span></div>`],
  pane: ["<div id=box></div>", (r) => `<section><h2>${cells(r, "span")}</h2>${buttons}</section>`],
  details: ["<div id=box></div>", (r) => `<section><h2>Details</h2><dl>${r.map((text, at) => `<dt>${"WXYZ"[at]}<dd data-text>${text}`).join("")}</dl>${buttons}</section>`],
  unheaded: ["<div id=box></div>", (r) => `<aside>${buttons}${cells(r, "p")}</aside>`],
  dialog: ["<div id=box></div>", (r) => `<div role=dialog><h2>Confirm</h2><p>Really do that to ${cells(r, "b")}?</p>${buttons}</div>`],
};

const [frame, template] = layouts[plan.layout];
document.body.innerHTML = `<p><button id=more>Refresh</button> <button>Delete all</button> <button>Undo edit</button></p>${frame}`;
const box = document.getElementById("box");
let step = 0;

function make(id) {
  const holder = document.createElement("template");
  holder.innerHTML = template(plan.records[id]);
  return holder.content.firstChild;
}

function draw() {
  const old = [...box.children];
  const nodes = plan.steps[step].map((id, at) => {
    const reused = { recycle: old[at], move: old.find((node) => node.record === id) }[plan.draw];
    const node = Object.assign(reused || make(id), { record: id });
    node.querySelectorAll("[data-text]").forEach((cell, place) => (cell[cell.type ? "value" : "textContent"] = plan.records[id][place]));
    if (plan.key !== "none") node.dataset[plan.key === "id" ? "id" : "key"] = plan.key === "id" ? 700 + id : at;
    return node;
  });
  old.filter((node) => !nodes.includes(node)).forEach((node) => node.remove());
  nodes.forEach((node, at) => box.children[at] !== node && box.insertBefore(node, box.children[at] || null));
}

window.advance = () => draw(step++);
document.onclick = ({ target }) => {
  if (target.id === "more") window.advance();
  else if (target.localName === "button") log(`${target.textContent} ${target.closest("#box > *")?.record}`);
};
draw();
