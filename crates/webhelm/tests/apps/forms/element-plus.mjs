import "element-plus/dist/index.css";

import ElementPlus from "element-plus";
import { createApp } from "vue";

import * as order from "./order.mjs";

const each = (tag, list) => `<${tag} v-for="one in order.${list}" :value=one :label=one />`;
const DATE = "value-format=YYYY-MM-DD :default-value='new Date(2030, 0, 1)'";
const FIELDS = {
  Customer: ["el-input"],
  Remarks: ["el-input type=textarea"],
  Region: ["el-select", each("el-option", "REGIONS")],
  Depot: ["el-select-v2 :options=order.options(order.DEPOTS)"],
  Goods: ["el-select multiple filterable", each("el-option", "GOODS")],
  Labels: ["el-input-tag"],
  Site: ["el-cascader :options=order.SITES"],
  Team: ["el-tree-select :data=order.TEAMS"],
  Pallets: ["el-input-number"],
  Shift: ["el-radio-group", each("el-radio", "SHIFTS")],
  Extras: ["el-checkbox-group", each("el-checkbox", "EXTRAS")],
  Insured: ["el-checkbox"],
  Cooled: ["el-switch"],
  Payment: ["el-radio-group", each("el-radio-button", "PAYMENTS")],
  Discount: ["el-slider"],
  Rating: ["el-rate"],
  Due: [`el-date-picker format=DD/MM/YYYY ${DATE}`],
  Period: [`el-date-picker type=daterange ${DATE}`],
  "Pick-up": ["el-time-picker format=HH:mm value-format=HH:mm"],
};

const item = ([label, [start, inner = ""]]) => `<el-form-item label=${label}><${start} v-model="values['${label}']">${inner}</${start.split(" ")[0]}></el-form-item>`;
createApp({
  setup: () => ({ order }),
  data: () => ({ values: { Goods: ["Timber"], Extras: ["Escort"], Shift: "Day" } }),
  template: `<el-form label-width=120 style=width:600px>${Object.entries(FIELDS).map(item).join("")}
    <el-form-item><el-button>Reset</el-button><el-button type=primary @click=order.send(values)>Submit</el-button></el-form-item></el-form>`,
}).use(ElementPlus).mount(order.container);
