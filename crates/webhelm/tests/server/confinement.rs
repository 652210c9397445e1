//! In a browser that we start, no way leads past the allowed origins, or from a local page to other files.

#![cfg(target_os = "linux")]

use std::{
    fs,
    net::{TcpListener, UdpSocket},
};

use crate::harness::*;

/// Tries each way out that the place has, and tells when all have ended.
const ESCAPE: &str = "async function escape(place, scope) {
    const socket = url => new Promise(ended => { new scope.WebSocket(url).onclose = ended; });
    const peer = async () => {
        const iceServers = [{ urls: 'stun:$UDP' }, { urls: 'turn:$TCP?transport=tcp', username: 'a', credential: 'b' }];
        const connection = new scope.RTCPeerConnection({ iceServers });
        connection.createDataChannel('a');
        await connection.setLocalDescription();
        await new Promise(ended => { connection.onicecandidate = event => event.candidate || ended(); });
    };
    const tries = [() => socket('ws://$TCP/'), () => socket('ws://$OWN/own'), () => scope.fetch('http://$TCP/'), peer,
        () => new scope.WebTransport('https://$UDP/').ready];
    await Promise.allSettled(tries.map(async attempt => attempt()));
    await fetch('http://$OWN/log', { method: 'POST', body: place });
}";

const PAGE: &str = r#"<script type=speculationrules>{"prefetch": [{"urls": ["http://$TCP/"]}], "prerender": [{"urls": ["http://$TCP/b"]}]}</script>
    <link rel=prefetch href=http://$TCP/c><iframe></iframe><script src=/escape.js></script><script>
    escape('page', window); escape('frame', frames[0]); new Worker('/worker.js'); navigator.serviceWorker.register('/worker.js');
    if (window.SharedWorker) new SharedWorker('/worker.js'); else log('no shared workers');
    </script>"#;

fn nothing_gets_out(engine: Engine, flags: &[&str], emulates: bool) {
    let (site, tcp, udp) =
        (Site::start(), TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let places = [
        ("$TCP", tcp.local_addr().unwrap().to_string()),
        ("$UDP", udp.local_addr().unwrap().to_string()),
        ("$OWN", format!("127.0.0.1:{}", site.port)),
    ];
    let placed = |text: &str| places.iter().fold(text.to_owned(), |text, (name, place)| text.replace(name, place));
    let script = |text: &str| Answer::text(&placed(text)).header("content-type", "text/javascript");
    site.answer("/escape.js", script(ESCAPE)).answer("/worker.js", script(&format!("{ESCAPE} escape('worker', self)")));
    // Only its own setting keeps Chromium from a bare connection, and a lasting profile's are not ours.
    let lasting_chromium = engine == Engine::Cdp && flags.contains(&"--user-data-dir");
    site.page(
        "/",
        &placed(&format!("{PAGE}{}", if lasting_chromium { "" } else { "<link rel=preconnect href=http://$TCP>" })),
    );
    let server =
        Server::on(engine, |command| command.args(["--caps", "emulate", "--allow-origin", &site.url("")]).args(flags));
    for offline in [true, false].into_iter().filter(|_| emulates) {
        server.call("emulate", json!({ "offline": offline }));
        assert_eq!(server.js("navigator.onLine"), !offline);
    }
    server.go(&site.url("/"));
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    eventually("every place has tried", || {
        let tried = site.log().len() == 5;
        assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err(), "something got out");
        tried
    });
    assert!(site.was_asked("/own"));
}

#[test]
fn chromium_lets_no_socket_worker_or_prefetch_out() {
    nothing_gets_out(Engine::Cdp, &[], false);
    nothing_gets_out(Engine::Cdp, &["--user-data-dir", "../profile"], true);
}

#[test]
fn firefox_lets_no_socket_worker_or_prefetch_out() {
    nothing_gets_out(Engine::Bidi, &[], false);
    nothing_gets_out(Engine::Bidi, &["--user-data-dir", "../profile"], false);
}

#[test]
fn webkit_lets_no_socket_worker_or_prefetch_out() {
    nothing_gets_out(Engine::Webkit, &[], false);
}

#[test]
fn a_local_page_loads_only_the_files_that_the_agent_may_see() {
    let page = "<img src=in.svg><img src=../out.svg><img src=.hidden.svg><img src=%2ehidden.svg><script src=../out.js></script>";
    for engine in [Engine::Cdp, Engine::Bidi, Engine::Webkit] {
        let server = Server::on(engine, |command| command);
        let picture = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";
        let files = [
            ("in.svg", picture),
            ("../out.svg", picture),
            (".hidden.svg", picture),
            ("../out.js", "leak = 1"),
            ("page.html", page),
        ];
        files.iter().for_each(|(name, content)| fs::write(server.root().join(name), content).unwrap());
        server.go(url::Url::from_file_path(server.root().join("page.html")).unwrap().as_str());
        let read = "fetch('../out.js').then(answer => answer.text(), () => 'refused')";
        let seen = server
            .js(&format!("Promise.all([[...document.images].map(image => image.naturalWidth), typeof leak, {read}])"));
        assert_eq!(seen, json!([[9, 0, 0, 0], "undefined", "refused"]));
    }
}
