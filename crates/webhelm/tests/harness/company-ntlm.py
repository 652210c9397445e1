"""Asks for NTLM over HTTPS, which pyspnego checks, and passes each request on to a site.

Apache's module cannot read the first message that browsers send for a typed password.

Usage: company-ntlm.py PORT SITE_PORT CERTIFICATE_AND_KEY
"""

import base64
import http.client
import http.server
import ssl
import sys

import spnego


class Gate(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # NTLM signs in a connection.
    context = None

    def challenge(self):
        """What to ask for, or None once the connection is signed in."""
        token = base64.b64decode(self.headers.get("Authorization", "").removeprefix("NTLM "))
        if token[8:9] == b"\1":
            self.context = spnego.server(protocol="ntlm", options=spnego.NegotiateOptions.use_ntlm)
        try:
            answer = self.context.step(token) if token else None
        except spnego.exceptions.SpnegoError:
            answer = self.context = None
        if self.context and self.context.complete:
            return None
        return f"NTLM {base64.b64encode(answer or b'').decode()}".strip()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if asked := self.challenge():
            status, headers, body = 401, {"WWW-Authenticate": asked}, b""
        else:
            site = http.client.HTTPConnection("127.0.0.1", int(sys.argv[2]))
            site.request(self.command, self.path, body)
            answer = site.getresponse()
            status, headers, body = answer.status, {"Content-Type": answer.headers["Content-Type"]}, answer.read()
        self.send_response_only(status)
        for header in {**headers, "Content-Length": len(body)}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET


server = http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Gate)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(sys.argv[3])
server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
server.handle_error = lambda *_: None
server.serve_forever()
