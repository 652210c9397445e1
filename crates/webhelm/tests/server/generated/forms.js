// A form that keeps its values in a model of its own, and logs that with the button that sent it.

const state = Object.fromEntries(plan.fields.map(({ name, kind }) => [name, { box: "false", switch: "false", slider: "0" }[kind] || ""]));
const options = (all, chosen) => ["", ...all].map((one) => `<option ${one === chosen ? "selected" : ""}>${one}`).join("");
const cities = { Norway: ["Oslo", "Bergen"], Chile: ["Santiago", "Oslo Sur"] };
const digits = (text) => text.replace(/\D/g, "");
const masks = {
  phone: (text) => digits(text).replace(/^(\d{3})(\d{3})(\d+)/, "($1) $2-$3"),
  thousands: (text) => text && Number(digits(text)).toLocaleString("en-US"),
  cents: (text) => text && (digits(text) / 100).toFixed(2).replace(".", ","),
  short: (text) => text.slice(0, 4),
};
const controls = {
  note: (id, value) => `<textarea ${id}>${value}</textarea>`,
  status: (id, value) => `<select ${id}>${options(["Not approved", "Approved later", ...(plan.approvable ? ["Approved"] : [])], value)}</select>`,
  country: (id, value) => `<select ${id}>${options(Object.keys(cities), value)}</select>`,
  city: (id, value) => `<select ${id}>${options(cities[state.Country] || [], value)}</select>`,
  box: (id, value) => `<input type=checkbox ${id} ${value === "true" ? "checked" : ""}>`,
  switch: (id, value) => `<button type=button role=switch ${id} aria-checked=${value}>&#9679;</button>`,
  slider: (id, value) => `<input type=range ${id} value=${value}>`,
};
const line = (id, value) => `<input ${id} value="${value}">`;
const row = ({ name, kind }) => `<p><label for=${name}>${name}${plan.star}</label> ${(controls[kind] || line)(`id=${name} name=${name}`, state[name])}</p>`;

const before = {
  search: "<p><input aria-label=Find> <button>Search</button></p>",
  hidden: "<div hidden><button name=purge>Purge</button></div>",
  bulk: "<p>Ticked rows: <button>Purge</button></p>",
}[plan.beside] || "";
const after = { cancel: "<button type=button>Cancel</button>", rival: "<button>Publish</button>" }[plan.beside] || "";
const needed = plan.beside === "required" ? "<input required aria-label=Code>" : "";
const save = `<button type=${plan.sends === "submit" ? "submit" : "button"}>Save</button>`;
document.body.innerHTML = `<h1>New claim</h1><form>${before}<fieldset><div id=rows></div>${needed}${save} ${after}</fieldset></form><div id=note role=status></div>`;
const rows = document.getElementById("rows");
const draw = () => (rows.innerHTML = plan.fields.map(row).join(""));
draw();

function keep(name, value) {
  if (state[name] === value) return;
  state[name] = value;
  if (name === "Country") {
    state.City = "";
    if (!plan.redraws) setTimeout(() => (document.getElementById("City").innerHTML = options(cities[value])), 30);
  }
  if (plan.wipe?.by === name && plan.wipe.times-- > 0) document.getElementById(plan.wipe.field).value = state[plan.wipe.field] = "";
  if (plan.redraws && /^(Country|Status)$/.test(name)) draw();
}

for (const type of ["input", "change", "focusout", "pointerup", "keyup", "click"]) {
  rows.addEventListener(type, ({ target }) => {
    const kind = plan.fields.find(({ name }) => name === target.id)?.kind;
    if (type === "input" && masks[kind]) target.value = masks[kind](target.value);
    if (type === "click" && kind === "switch") target.ariaChecked = target.ariaChecked !== "true";
    const heard = { switch: "click", box: "change", slider: "pointerup" }[kind] || (target.options ? "change" : plan.hears);
    if (kind && type === heard) keep(target.id, { switch: target.ariaChecked, box: `${target.checked}` }[kind] || target.value);
  });
}

function send(button) {
  log(JSON.stringify({ button, ...state }));
  document.getElementById("note").textContent = "Claim filed";
}
document.onsubmit = (event) => {
  event.preventDefault();
  send(event.submitter?.textContent);
};
document.onclick = ({ target }) => {
  if (plan.sends === "click" && target.textContent === "Save" && document.forms[0].reportValidity()) send("Save");
};
