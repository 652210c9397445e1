// Comes before every script. Some of Firefox's own pages, such as the crash report, keep the address of the page that
// they replace, and only the document knows better.
if (/^about:(?!(blank|srcdoc|neterror|certerror)($|[?#]))/.test(document.documentURI)) throw "webhelm: closed page";
