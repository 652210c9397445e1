//! A proxy in front of a WebDriver server, which counts its commands and can answer one with HTTP 502.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use parking_lot::Mutex;

#[derive(Default)]
struct Shared {
    /// The first line and the body of each request.
    seen: Vec<String>,
    /// Words of a request that is to fail, and whether the server gets it all the same.
    failing: Option<(&'static str, bool)>,
}

pub struct Gateway {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

impl Gateway {
    pub fn before(server: &str) -> Self {
        let (listener, shared) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Shared>>::default());
        let gateway = Self { url: format!("http://{}", listener.local_addr().unwrap()), shared: shared.clone() };
        let server = server.trim_start_matches("http://").to_owned();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (server, shared) = (server.clone(), shared.clone());
                thread::spawn(move || pass_on(client, &server, &shared));
            }
        });
        gateway
    }

    pub fn fail_next(&self, words: &'static str, after_passing_it_on: bool) {
        self.shared.lock().failing = Some((words, after_passing_it_on));
    }

    pub fn has_failed(&self) -> bool {
        self.shared.lock().failing.is_none()
    }

    /// The requests since this was last asked.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.lock().seen)
    }
}

/// The head and the body of a request or an answer.
fn read_message(from: &mut impl BufRead) -> io::Result<(String, Vec<u8>)> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if from.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let length = head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = Vec::new();
    from.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok((head, body))
}

fn pass_on(mut client: TcpStream, server: &str, shared: &Mutex<Shared>) -> io::Result<()> {
    let mut requests = BufReader::new(client.try_clone()?);
    loop {
        let (head, body) = read_message(&mut requests)?;
        let request = format!("{} {}", head.lines().next().unwrap_or_default(), String::from_utf8_lossy(&body));
        let failing = shared.lock().failing.take_if(|(words, _)| request.contains(*words));
        shared.lock().seen.push(request);
        let mut answer = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 11\r\n\r\nBad Gateway".to_vec();
        if failing.is_none_or(|(_, passes_on)| passes_on) {
            let mut onward = TcpStream::connect(server)?;
            onward.write_all(&[head.as_bytes(), &body].concat())?;
            let (head, body) = read_message(&mut BufReader::new(onward))?;
            if failing.is_none() {
                answer = [head.as_bytes(), &body].concat();
            }
        }
        client.write_all(&answer)?;
    }
}
