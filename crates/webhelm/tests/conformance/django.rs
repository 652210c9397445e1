//! Real work in software that is not ours: the official Python MCP client in Django's admin.

use std::{path::Path, process::Command};

use crate::harness::*;

#[test]
fn the_python_client_creates_a_record_in_django_admin_and_finds_it() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let python =
        package.join("../../target/venv").join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    assert!(python.exists(), "run scripts/test once: it installs Django and the MCP client");
    let home = tempfile::tempdir().unwrap();
    let (server, _attached) = Engine::chosen().command(home.path());
    let mut task = Command::new(python);
    task.arg("-B").arg(package.join("tests/django/task.py")).arg(server.get_program()).args(server.get_args());
    task.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = task.current_dir(home.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    println!("{printed}");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(printed.contains("The database has the record."));
}
