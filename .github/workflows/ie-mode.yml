# Runs the doctor in Edge's real IE mode, which nothing on Linux can.
name: IE mode

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  doctor:
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release --package webhelm
      - name: Put the runner's IEDriverServer.exe on PATH
        run: Add-Content $env:GITHUB_PATH $env:IEWebDriver
      - name: Skip Internet Explorer's first-run page
        run: reg add "HKLM\SOFTWARE\Policies\Microsoft\Internet Explorer\Main" /f /v DisableFirstRunCustomize /t REG_DWORD /d 1
      - run: target\release\webhelm.exe doctor --browser ie --interaction-mode background --report background.txt
      - run: target\release\webhelm.exe doctor --browser ie --interaction-mode native --report native.txt
        if: ${{ !cancelled() }}
      - run: target\release\webhelm.exe doctor --browser edge
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: webhelm-windows
          path: |
            target/release/webhelm.exe
            background.txt
            native.txt
