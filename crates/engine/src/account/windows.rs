//! Whose a socket or a file is, on Windows.

#![expect(unsafe_code, reason = "this is the operating system's edge")]

use std::{
    io,
    net::{IpAddr, SocketAddr},
    os::windows::{
        ffi::OsStrExt,
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
    },
    path::Path,
    ptr, slice,
};

use windows_sys::Win32::{
    Foundation::{ERROR_INSUFFICIENT_BUFFER, NO_ERROR},
    NetworkManagement::IpHelper::{
        GetExtendedTcpTable, MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID, TCP_TABLE_OWNER_PID_CONNECTIONS,
    },
    Security::{
        ACL, ACL_REVISION, AddAccessAllowedAce,
        Authorization::{SE_FILE_OBJECT, SetNamedSecurityInfoW},
        DACL_SECURITY_INFORMATION, EqualSid, GetTokenInformation, InitializeAcl, PROTECTED_DACL_SECURITY_INFORMATION,
        PSID, TOKEN_QUERY, TOKEN_USER, TokenUser,
    },
    Storage::FileSystem::FILE_ALL_ACCESS,
    System::Threading::{OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION},
};

const IPV4: u32 = 2;
const IPV6: u32 = 23;

/// A `TOKEN_USER`, and the SID that it points to.
struct Account(Box<[u64; 32]>);

impl Account {
    fn of(pid: u32) -> Option<Self> {
        let (mut token, mut user, mut size) = (ptr::null_mut(), Box::new([0; 32]), 0);
        // SAFETY: each handle is checked, and then owned, as soon as it is opened. The size is that of `user`.
        unsafe {
            let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
            let process = (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))?;
            let opened = OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &raw mut token) != 0;
            let token = opened.then(|| OwnedHandle::from_raw_handle(token))?;
            let room = size_of_val(&*user) as u32;
            (GetTokenInformation(token.as_raw_handle(), TokenUser, user.as_mut_ptr().cast(), room, &raw mut size) != 0)
                .then_some(Self(user))
        }
    }

    fn sid(&self) -> PSID {
        // SAFETY: the system has filled the buffer with that structure, and the box keeps it in place.
        unsafe { (*self.0.as_ptr().cast::<TOKEN_USER>()).User.Sid }
    }
}

/// The machine's connections. `Row` is the structure for that family, which holds nothing but numbers.
fn connections<Row: Copy>(family: u32) -> Vec<Row> {
    let (mut table, mut size) = (vec![0u32; 1], 0);
    loop {
        // SAFETY: `table` has at least `size` bytes.
        let outcome = unsafe {
            GetExtendedTcpTable(table.as_mut_ptr().cast(), &raw mut size, 0, family, TCP_TABLE_OWNER_PID_CONNECTIONS, 0)
        };
        match outcome {
            ERROR_INSUFFICIENT_BUFFER => table.resize(size as usize / 4 + 1, 0),
            NO_ERROR => {
                // SAFETY: the table is a count and that many rows, which are aligned as its words are.
                return unsafe { slice::from_raw_parts(table[1..].as_ptr().cast(), table[0] as usize) }.to_vec();
            }
            _ => return Vec::new(),
        }
    }
}

/// Whether this account has the socket that is bound to `local` and connected to `remote`.
pub fn owns_socket(local: SocketAddr, remote: SocketAddr) -> bool {
    let address = |ip: IpAddr, port: u32| super::canonical(SocketAddr::new(ip, u16::from_be(port as u16)));
    let ipv4 = connections::<MIB_TCPROW_OWNER_PID>(IPV4).into_iter().map(|row| {
        let [from, to] = [row.dwLocalAddr, row.dwRemoteAddr].map(|ip| IpAddr::from(ip.to_ne_bytes()));
        (address(from, row.dwLocalPort), address(to, row.dwRemotePort), row.dwOwningPid)
    });
    let ipv6 = connections::<MIB_TCP6ROW_OWNER_PID>(IPV6).into_iter().map(|row| {
        let [from, to] = [row.ucLocalAddr, row.ucRemoteAddr].map(IpAddr::from);
        (address(from, row.dwLocalPort), address(to, row.dwRemotePort), row.dwOwningPid)
    });
    let owner = ipv4.chain(ipv6).find(|(from, to, _)| (*from, *to) == (local, remote));
    let accounts = owner.and_then(|(.., pid)| Account::of(pid)).zip(Account::of(std::process::id()));
    // SAFETY: both SIDs live as long as their accounts.
    accounts.is_some_and(|(theirs, ours)| unsafe { EqualSid(theirs.sid(), ours.sid()) } != 0)
}

pub fn make_private(path: &Path) -> io::Result<()> {
    let us = Account::of(std::process::id()).ok_or_else(io::Error::last_os_error)?;
    let name: Vec<_> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut room = [0u32; 64];
    let (size, list) = (size_of_val(&room) as u32, room.as_mut_ptr().cast::<ACL>());
    let what = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    // SAFETY: `list` has `size` bytes, `name` ends in a zero, and the SID lives as long as `us`.
    let outcome = unsafe {
        if InitializeAcl(list, size, ACL_REVISION) == 0
            || AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, us.sid()) == 0
        {
            return Err(io::Error::last_os_error());
        }
        SetNamedSecurityInfoW(name.as_ptr(), SE_FILE_OBJECT, what, ptr::null_mut(), ptr::null_mut(), list, ptr::null())
    };
    if outcome == NO_ERROR { Ok(()) } else { Err(io::Error::from_raw_os_error(outcome.cast_signed())) }
}
