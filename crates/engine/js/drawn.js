// Resolves to "yes" if the browser draws a frame of this page soon.

/* exported drawn */
function drawn() {
  return new Promise(function (resolve) {
    requestAnimationFrame(function () { resolve("yes"); });
    setTimeout(resolve, 1000);
  });
}
