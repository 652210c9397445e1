//! A disk that fills during a save. A limit on the size of the server's files stands in for it.

use std::{fs, process::Command};

use crate::harness::*;

fn limit_files(server: &Server, bytes: &str) {
    let flags = [format!("--pid={}", server.process.id()), format!("--fsize={bytes}:")];
    assert!(Command::new("prlimit").args(flags).status().unwrap().success());
}

pub fn fill(server: &Server, dice: &mut Dice) {
    let (site, folder) = (Site::start(), tempfile::TempDir::with_prefix_in("disk", server.root()).unwrap());
    server.go(&site.page("/", &long_table(300)).url("/"));
    let saves =
        [("table", "a.csv"), ("table", "a.xlsx"), ("table", "a.json"), ("read", "a.txt"), ("screenshot", "a.png")];
    for (tool, name) in saves {
        let path = folder.path().join(name);
        let arguments = json!({ "save_as": path });
        let earlier =
            (dice.below(2) == 0).then(|| server.call(tool, arguments.clone())).map(|_| fs::read(&path).unwrap());
        limit_files(server, &dice.below(3000).to_string());
        let refusal = server.refused(tool, arguments.clone());
        limit_files(server, "unlimited");
        refusal.has("Could not write").has("too large").lacks("Saved");
        assert_eq!(fs::read(&path).ok(), earlier);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), usize::from(earlier.is_some()));
        server.call(tool, arguments);
        assert!(fs::metadata(&path).unwrap().len() > 3000);
        fs::remove_file(path).unwrap();
    }
}
