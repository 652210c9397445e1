// For a WebKit that nobody looks at. Its scroll bar fades in and out over the page, and would be in some pictures only.
(function () {
  var sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { scrollbar-width: none }");
  document.adoptedStyleSheets.push(sheet);
})();
