// The globals of Firefox's privileged scripts.
declare const Services: any, ChromeUtils: any, BrowsingContext: any, WindowGlobalChild: any, Debugger: any;
declare const Cc: any, Ci: any, Cr: any, Cu: any, Components: any;
