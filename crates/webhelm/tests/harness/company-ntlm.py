"""Asks for NTLM over HTTPS, which pyspnego reads, and passes each request on to a site.

Apache's module cannot read the first message that browsers send for a typed password.

Usage: company-ntlm.py PORT SITE_PORT CERTIFICATE_AND_KEY
"""

import base64
import hmac
import http.client
import http.server
import os
import ssl
import sys

import spnego
from spnego._ntlm_raw.crypto import ntowfv1, ntowfv2
from spnego._ntlm_raw.messages import Authenticate, Challenge


def is_proven(asked, token):
    """MS-NLMP 3.3.2, over the bytes as sent. pyspnego pads them first, which Firefox does not."""
    with open(os.environ["NTLM_USER_FILE"]) as file:
        domain, user, password = file.read().rstrip("\n").split(":", 2)
    answer = Authenticate.unpack(token)
    if answer.user_name != user or answer.domain_name not in (domain, None, ""):
        return False
    key, proof = ntowfv2(user, ntowfv1(password), answer.domain_name), answer.nt_challenge_response
    return hmac.digest(key, Challenge.unpack(asked).server_challenge + proof[16:], "md5") == proof[:16]


class Gate(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # NTLM signs in a connection.
    asked, is_in = b"", False

    def challenge(self):
        """What to ask for, or None once the connection is signed in."""
        token = base64.b64decode(self.headers.get("Authorization", "").removeprefix("NTLM "))
        if token[8:9] == b"\1":
            self.asked = spnego.server(protocol="ntlm", options=spnego.NegotiateOptions.use_ntlm).step(token)
            return f"NTLM {base64.b64encode(self.asked).decode()}"
        if token:
            self.is_in = is_proven(self.asked, token)
        return None if self.is_in else "NTLM"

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
