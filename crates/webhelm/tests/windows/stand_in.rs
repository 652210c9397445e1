//! Stands in under Wine for the two programs of IE mode, whichever its arguments make it.
//!
//! As IEDriverServer.exe it starts Edge as the real one does, and passes all commands on to `STAND_IN_DRIVER`. As
//! msedge.exe it makes its profile, starts a helper and any `STAND_IN_OPENS`, and stays.
//! Each adds a line to `STAND_IN_LOG`. With `/client=PORT` it is an HTTP client that runs as a Windows process.

#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "a test's helper")]

use std::{
    env,
    fs::{self, OpenOptions},
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::Command,
    thread,
};

use serde_json::{Value, json};

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let flag = |name: &str| arguments.iter().find_map(|argument| argument.strip_prefix(name));
    if flag("/version").is_some() {
        return println!("IEDriverServer.exe 4.14.0.0 (a stand-in)");
    }
    if let Some(port) = flag("/client=") {
        let mut server = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        server.write_all(env::var("STAND_IN_REQUEST").unwrap().as_bytes()).unwrap();
        return io::copy(&mut server, &mut io::stdout()).map(drop).unwrap();
    }
    #[cfg(windows)]
    if flag("/block-policy").is_some() {
        // Nothing that lasts can be made under a volatile key, which is as near as Wine comes to a denial.
        let _ = windows_registry::CURRENT_USER.remove_tree(r"SOFTWARE\Policies\Microsoft");
        windows_registry::CURRENT_USER.create(r"SOFTWARE\Policies").unwrap();
        windows_registry::CURRENT_USER
            .options()
            .read()
            .create()
            .volatile()
            .open(r"SOFTWARE\Policies\Microsoft")
            .unwrap();
        return;
    }
    let variables = ["TMP", "TEMP", "__COMPAT_LAYER"].map(|name| env::var(name).ok());
    let line = json!({ "pid": std::process::id(), "arguments": arguments, "variables": variables });
    let mut log = OpenOptions::new().create(true).append(true).open(env::var("STAND_IN_LOG").unwrap()).unwrap();
    log.write_all(format!("{line}\n").as_bytes()).unwrap();
    if let Some(log) = flag("/log-file=") {
        fs::write(log, format!("D Creating session in {}\n", env::var("TMP").unwrap())).unwrap();
    }
    match (flag("/port="), flag("--user-data-dir=")) {
        (Some(port), _) => drive(port.parse().unwrap()),
        (_, Some(profile)) if flag("--type=").is_none() => {
            fs::create_dir_all(profile).unwrap();
            if let Ok(program) = env::var("STAND_IN_OPENS") {
                thread::spawn(|| Command::new(program).status());
            }
            Command::new(env::current_exe().unwrap()).args(&arguments).arg("--type=renderer").status().unwrap();
        }
        _ => loop {
            thread::park();
        },
    }
}

fn drive(port: u16) {
    println!("Started InternetExplorerDriver server, whose words must stay off the MCP stream");
    for mut client in TcpListener::bind(("127.0.0.1", port)).unwrap().incoming().flatten() {
        let mut server = TcpStream::connect(env::var("STAND_IN_DRIVER").unwrap()).unwrap();
        let (mut answers, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
        thread::spawn(move || io::copy(&mut answers, &mut back).and(back.shutdown(Shutdown::Both)));
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = client.read(&mut buffer) {
                let text = String::from_utf8_lossy(&buffer[..length]);
                if let Some(start) = text.find(r#"{"capabilities""#) {
                    start_edge(&serde_json::from_str(&text[start..]).unwrap());
                }
                server.write_all(&buffer[..length])?;
            }
            server.shutdown(Shutdown::Both)
        });
    }
}

/// The real driver quotes nothing, and never ends an Edge that it has not got hold of.
fn start_edge(request: &Value) {
    let options = &request["capabilities"]["alwaysMatch"]["se:ieOptions"];
    let profile = format!(r"{}\IEDriver-00000000-0000-0000-0000-000000000000", env::var("TMP").unwrap());
    assert!(profile.len() < 128);
    let line = format!(
        "--ie-mode-force --user-data-dir={profile} {}",
        options["initialBrowserUrl"].as_str().unwrap_or("home")
    );
    let mut edge = Command::new(options["ie.edgepath"].as_str().unwrap()).args(line.split(' ')).spawn().unwrap();
    thread::spawn(move || edge.wait());
}
