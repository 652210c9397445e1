// Takes away the ways to the network that no filter can see. Pages test for these, as some browsers lack them.
["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"].forEach((name) => Reflect.deleteProperty(globalThis, name));
// A worker gets this one only as its script begins, and not if the name is taken.
if (!("document" in globalThis)) Reflect.defineProperty(globalThis, "WebTransport", { value: undefined });
