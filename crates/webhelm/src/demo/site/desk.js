// The demo's list of claims. Like many data grids, it reuses its rows for other records.

/* exported fileClaim */

const rows = document.getElementsByTagName("tbody")[0];

/** @param {string} path @param {Record<string, string>} fields */
async function post(path, fields) {
  await fetch(path, { method: "POST", body: new URLSearchParams(fields) });
  await refresh();
}

function addRow() {
  const row = rows.insertRow();
  for (let cell = 0; cell < 4; cell++) row.insertCell();
  const button = row.insertCell().appendChild(document.createElement("button"));
  button.textContent = "Withdraw";
  button.onclick = () => {
    const [number, item] = [...row.cells].map((cell) => cell.textContent);
    if (confirm(`Withdraw the claim for the ${item}?`)) post("/withdraw", { number });
  };
  return row;
}

async function refresh() {
  /** @type {Record<string, string>[]} */
  const claims = await (await fetch("/claims")).json();
  while (rows.rows.length > claims.length) rows.deleteRow(-1);
  claims.forEach((claim, index) => {
    const row = rows.rows[index] ?? addRow();
    ["number", "item", "site", "due"].forEach((key, cell) => (row.cells[cell].textContent = claim[key]));
  });
}

/** @param {HTMLFormElement} form */
function fileClaim(form) {
  const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  setTimeout(() => post("/claims", fields), 300);
}

refresh();
