import * as mui from "@mui/material";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

import * as order from "./order.mjs";

function Order() {
  const [values, setValues] = useState({ Goods: ["Timber"], Labels: [], Extras: ["Escort"], Shift: "Day", Discount: 0, Region: "" });
  const set = (name, value) => setValues({ ...values, [name]: value });
  const second = (name) => ({ value: values[name] ?? null, onChange: (_, value) => set(name, value) });
  const text = (label, more, read = (value) => value, ...children) =>
    h(mui.TextField, { label, value: values[label] ?? "", onChange: (event) => set(label, read(event.target.value)), ...more }, ...children);
  const select = (label, list, multiple) =>
    text(label, { select: true, slotProps: { select: { multiple } } }, undefined, ...list.map((value) => h(mui.MenuItem, { value }, value)));
  const searched = (label, more) => h(mui.Autocomplete, { renderInput: (given) => h(mui.TextField, { ...given, label }), ...second(label), ...more });
  const labelled = (label, control, more) => h(mui.FormControlLabel, { label, control: h(control), ...more });
  const box = (label, control) => labelled(label, control, { checked: !!values[label], onChange: second(label).onChange });
  const group = (label, ...children) => h(mui.FormControl, { component: "fieldset" }, h(mui.FormLabel, { component: "legend" }, label), ...children);
  const extra = (name) => labelled(name, mui.Checkbox, {
    checked: values.Extras.includes(name),
    onChange: (_, on) => set("Extras", order.EXTRAS.filter((one) => (one === name ? on : values.Extras.includes(one)))),
  });
  const onSubmit = (event) => {
    event.preventDefault();
    order.send(values);
  };
  return h(
    mui.Stack, { component: "form", spacing: 2, sx: { width: 600 }, onSubmit },
    text("Customer"), text("Remarks", { multiline: true }), select("Region", order.REGIONS), searched("Depot", { options: order.DEPOTS }),
    select("Goods", order.GOODS, true), searched("Labels", { options: [], multiple: true, freeSolo: true }), text("Pallets", { type: "number" }, Number),
    group("Shift", h(mui.RadioGroup, second("Shift"), ...order.SHIFTS.map((value) => labelled(value, mui.Radio, { value })))),
    group("Extras", ...order.EXTRAS.map(extra)), box("Insured", mui.Checkbox), box("Cooled", mui.Switch),
    h(mui.ToggleButtonGroup, { exclusive: true, "aria-label": "Payment", ...second("Payment") }, ...order.PAYMENTS.map((value) => h(mui.ToggleButton, { value }, value))),
    h(mui.Slider, { "aria-label": "Discount", ...second("Discount") }), group("Rating", h(mui.Rating, second("Rating"))),
    h(DatePicker, { label: "Due", referenceDate: dayjs("2030-01-01"), onChange: (date) => set("Due", date?.format("YYYY-MM-DD")) }),
    h(mui.Button, { type: "submit" }, "Submit"),
  );
}

createRoot(order.container).render(h(LocalizationProvider, { dateAdapter: AdapterDayjs }, h(Order)));
