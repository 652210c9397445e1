//! Starts Chromium with the two pipes of `--remote-debugging-pipe`.

use std::{
    io::{self, PipeReader, PipeWriter},
    process::Command,
};

use tokio::process::Child;

/// Our ends. The browser exits when they close, so it cannot outlive us however we end.
pub(crate) struct Pipes {
    pub to_browser: PipeWriter,
    pub from_browser: PipeReader,
}

pub(crate) fn spawn_with_pipes(mut command: Command) -> io::Result<(Child, Pipes)> {
    let (browser_reads, to_browser) = io::pipe()?;
    let (from_browser, browser_writes) = io::pipe()?;
    command.arg("--remote-debugging-pipe");
    let child = spawn(command, browser_reads, browser_writes)?;
    Ok((child, Pipes { to_browser, from_browser }))
}

#[cfg(unix)]
fn spawn(mut command: Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Child> {
    use command_fds::{CommandFdExt, FdMapping};

    let mappings =
        vec![FdMapping { parent_fd: reads.into(), child_fd: 3 }, FdMapping { parent_fd: writes.into(), child_fd: 4 }];
    command.fd_mappings(mappings).map_err(io::Error::other)?;
    tokio::process::Command::from(command).kill_on_drop(true).spawn()
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "std cannot mark a handle as inheritable")]
fn spawn(mut command: Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    // A child inherits every inheritable handle, so two launches at once would hold each other's pipes open.
    static ONE_AT_A_TIME: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let (reads, writes) = (reads, writes); // Moved here so that they close before the lock opens.

    let handles = [reads.as_raw_handle(), writes.as_raw_handle()];
    for handle in handles {
        // SAFETY: the handle is open, as its pipe lives to the end of this function.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize));
    tokio::process::Command::from(command).kill_on_drop(true).spawn()
}
