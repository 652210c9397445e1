// Shows a table a page at a time, behind one of many pagers. Later pages may have another column.

let page = Number(new URLSearchParams(location.search).get("page") || 1);
const pages = Math.ceil(plan.rows.length / plan.size);
const grows = /more|scroll/.test(plan.pager);
const control = (to, words, attributes = "") => {
  if (to < 1 || to > pages) return plan.keeps_ends ? `<button disabled ${attributes}>${words}</button>` : "";
  return plan.reloads && !grows ? `<a href="/?page=${to}" ${attributes}>${words}</a>` : `<button data-to=${to} ${attributes}>${words}</button>`;
};
const numbers = () => Array.from({ length: pages }, (_, at) => (at + 1 === page ? `<b aria-current=page>${page}</b>` : control(at + 1, at + 1)));
const pagers = {
  words: () => `<nav class=pagination>${control(page - 1, "Previous")} ${control(page + 1, "Next")}</nav>`,
  numbers: () => `<nav aria-label=Pages>${numbers().join(" ")}</nav>`,
  arrows: () => `<div class=pager>${control(page - 1, "&lsaquo;")} ${control(page + 1, "&rsaquo;")}</div>`,
  more: () => control(page + 1, "Load more"),
  scroll: () => "",
  plain: () => `<p>${control(page + 1, "Next")}</p>`,
  foreign: () => `<div class=pager>${control(page - 1, "Vorige")} ${control(page + 1, "Volgende")}</div>`,
  icon: () => `<p>${control(page + 1, "<i class=chevron-right style=padding:9px></i>", "aria-label=Seuraava")}</p>`,
};

const cell = (value) => ({ yes: "<i title=yes class=icon style='display:inline-block;width:9px;height:9px'></i>" })[value] || value || "";
const hidden = plan.hides ? "<span hidden>Locked</span>" : "";

function draw() {
  const [from, to] = [grows ? 0 : (page - 1) * plan.size, Math.min(page * plan.size, plan.rows.length)];
  const shown = plan.rows.slice(from, to);
  const columns = ["Id", "Item", ...(shown.some((row) => "Discount" in row) ? ["Discount"] : []), "Price", "Paid"];
  const rows = shown.map((row) => `<tr style=height:60px>${columns.map((name) => `<td>${cell(row[name])}${hidden}`).join("")}`);
  document.body.innerHTML = `<main><h1>Parts</h1><table><thead><tr><th>${columns.join("<th>")}<tbody>${rows.join("")}</table>
    ${plan.states ? `<p>Showing ${from + 1} to ${to} of ${plan.rows.length}</p>` : ""}${pagers[plan.pager]()}<div id=end></div></main>`;
  if (plan.pager === "scroll" && page < pages) {
    const observer = new IntersectionObserver(([end]) => end.isIntersecting && turn(page + 1, observer.disconnect()));
    observer.observe(document.getElementById("end"));
  }
}

async function turn(to) {
  await fetch("/rows");
  setTimeout(() => draw((page = to)), plan.delay);
}

document.onclick = ({ target }) => target.closest("[data-to]") && turn(Number(target.closest("[data-to]").dataset.to));
draw();
