// What the three forms offer, and where they send it.

export const REGIONS = ["North", "South", "South-East"];
export const DEPOTS = Array.from({ length: 1000 }, (_, index) => `Depot ${index + 1}`);
export const GOODS = ["Timber", "Steel", "Glass", "Paint"];
export const SHIFTS = ["Day", "Night"];
export const EXTRAS = ["Crane", "Escort", "Tarpaulin"];
export const PAYMENTS = ["Cash", "Card", "Invoice"];

export const option = (label, ...children) => ({ label, value: label, ...(children.length && { children }) });
export const options = (labels) => labels.map((label) => option(label));
export const SITES = [
  option("Chile", option("Maule", option("Talca"))),
  option("Norway", option("Troms", option("Harstad")), option("Vestland", option("Voss"), option("Bergen"))),
];
export const TEAMS = [option("Office", option("Accounts")), option("Yard", option("Drivers"), option("Packers"))];

export const container = globalThis.document.getElementById("app");
export const send = (order) => fetch("/orders", { method: "POST", body: JSON.stringify(order) });
