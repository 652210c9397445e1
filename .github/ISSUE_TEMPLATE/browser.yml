name: A browser does not work
description: webhelm does not start or drive your browser, or IE mode fails on your machine
labels: [browser]
body:
  - type: markdown
    attributes:
      value: |
        Run the doctor with the flags and variables that your client has. For IE mode that is:

        ```
        webhelm doctor --browser ie --report report.txt
        ```

        The report leaves out your names, folders and sites. Read it all the same before you send it.
  - type: textarea
    id: report
    attributes:
      label: The doctor's report
      description: Drag report.txt here. If the doctor passes, we still need it.
    validations:
      required: true
  - type: textarea
    id: fault
    attributes:
      label: What went wrong
      description: The call, its reply, and what you saw in the browser. Take out anything private.
    validations:
      required: true
  - type: input
    id: client
    attributes:
      label: Your MCP client
