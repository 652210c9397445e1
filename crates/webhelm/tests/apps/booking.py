"""A Streamlit page that books a delivery into SQLite."""

import datetime
import json
import sqlite3

import streamlit as st

st.title("Book a delivery")
st.dataframe([{"Bay": f"B{bay}", "Free slots": bay * 3 % 7} for bay in range(1, 9)])
with st.form("booking"):
    booking = {
        "carrier": st.text_input("Carrier"),
        "bay": st.selectbox("Bay", [f"B{bay}" for bay in range(1, 201)]),
        "goods": st.multiselect("Goods", ["Timber", "Steel", "Glass", "Paint"]),
        "shift": st.radio("Shift", ["Day", "Night"]),
        "pallets": st.number_input("Pallets", 0, 99),
        "day": str(st.date_input("Day of arrival", datetime.date(2030, 1, 10))),
        "cooled": st.toggle("Cooled"),
        "hours": st.slider("Hours", 0, 12),
    }
    if st.form_submit_button("Book"):
        with sqlite3.connect("bookings.db") as database:
            database.execute("create table if not exists bookings (booking)")
            database.execute("insert into bookings values (?)", [json.dumps(booking)])
        st.success("The delivery is booked.")
