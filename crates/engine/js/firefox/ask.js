// Passes a request to our script in the parent process, which listens for its name.

/* exported ask */
/** @param {{name: string}} request @returns {Promise<string> | string} */
function ask(request) {
  const letter = { request, reply: '{"error":"our script in the parent process has ended"}', wrappedJSObject: {} };
  letter.wrappedJSObject = letter;
  Services.obs.notifyObservers(letter, request.name);
  return letter.reply;
}
