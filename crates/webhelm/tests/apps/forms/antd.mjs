import * as antd from "antd";
import dayjs from "dayjs";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";

import * as order from "./order.mjs";

const defaultPickerValue = dayjs("2030-01-01");
const FIELDS = {
  Customer: h(antd.Input),
  Remarks: h(antd.Input.TextArea),
  Region: h(antd.Select, { options: order.options(order.REGIONS), placeholder: "Choose" }),
  Depot: h(antd.Select, { options: order.options(order.DEPOTS) }),
  Goods: h(antd.Select, { options: order.options(order.GOODS), mode: "multiple" }),
  Labels: h(antd.Select, { mode: "tags" }),
  Site: h(antd.Cascader, { options: order.SITES }),
  Team: h(antd.TreeSelect, { treeData: order.TEAMS }),
  Pallets: h(antd.InputNumber),
  Shift: h(antd.Radio.Group, { options: order.SHIFTS }),
  Extras: h(antd.Checkbox.Group, { options: order.EXTRAS }),
  Insured: h(antd.Checkbox),
  Cooled: h(antd.Switch),
  Payment: h(antd.Segmented, { options: order.PAYMENTS }),
  Discount: h(antd.Slider),
  Rating: h(antd.Rate),
  Due: h(antd.DatePicker, { format: "DD/MM/YYYY", defaultPickerValue }),
  Period: h(antd.DatePicker.RangePicker, { defaultPickerValue }),
  "Pick-up": h(antd.TimePicker, { format: "HH:mm" }),
};

const day = (date) => date?.format("YYYY-MM-DD");
const onFinish = (values) => order.send({ ...values, Due: day(values.Due), Period: values.Period?.map(day), "Pick-up": values["Pick-up"]?.format("HH:mm") });
const item = ([label, field]) => h(antd.Form.Item, { label, name: label, valuePropName: label === "Insured" ? "checked" : "value" }, field);
createRoot(order.container).render(h(
  antd.Form, { onFinish, labelCol: { span: 5 }, style: { width: 600 }, initialValues: { Goods: ["Timber"], Extras: ["Escort"], Shift: "Day" } },
  ...Object.entries(FIELDS).map(item), h(antd.Button, { type: "primary", htmlType: "submit" }, "Submit"),
));
