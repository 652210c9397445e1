//! MiniWoB++, scored by its own rewards. The scripts in `tests/miniwob` read only our replies.

use std::process::Command;

use crate::harness::*;

const TASKS: usize = 22;

/// The script fails if it loses an episode that it does not expect to.
fn play(engine: Engine, seeds: usize) {
    let home = tempfile::tempdir().unwrap();
    let (server, _beside) = engine.command(home.path());
    let mut play = Command::new(in_repository("target/venv/bin/python"));
    play.arg("-B").arg(in_repository("crates/webhelm/tests/miniwob/run.py"));
    play.arg(in_repository("target/venv/miniwob/miniwob/html")).arg(seeds.to_string());
    play.arg(server.get_program()).args(server.get_args()).current_dir(home.path());
    let output = play.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?)))).output().unwrap();
    let (printed, complaints) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let played = format!(" of {} episodes.\n", TASKS * seeds);
    assert!(output.status.success() && printed.ends_with(&played), "{printed}{complaints}");
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn five_seeds_of_each_task_are_won_in_chromium_but_for_the_expected_loss() {
    play(Engine::Cdp, 5);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn one_seed_of_each_task_is_won_in_firefox() {
    play(Engine::Bidi, 1);
}
