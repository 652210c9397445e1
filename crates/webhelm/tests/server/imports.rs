//! Imports point down: no top-level module of a crate depends on itself through others.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    ItemMod, ItemUse, UseTree,
    visit::{self, Visit},
};

use crate::harness::*;

type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each path that a `use` names.
fn leaves(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => {
            leaves(&path.tree).into_iter().map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(name) => vec![vec![name.rename.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".into()]],
    }
}

/// The names that a module takes from its crate's root.
struct RootNames {
    /// How many `super`s lead to the root.
    depth: usize,
    names: BTreeSet<String>,
}

impl RootNames {
    fn note(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|segment| *segment == "super").count();
        let start = if path[0] == "crate" { Some(1) } else { (supers == self.depth).then_some(supers) };
        self.names.extend(start.and_then(|start| path.get(start)).cloned());
    }

    fn read(&mut self, path: &Path, depth: usize) {
        if path.is_dir() {
            fs::read_dir(path).unwrap().for_each(|entry| self.read(&entry.unwrap().path(), depth + 1));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            self.depth = depth - usize::from(path.ends_with("mod.rs"));
            self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        }
    }
}

impl Visit<'_> for RootNames {
    fn visit_item_use(&mut self, item: &ItemUse) {
        leaves(&item.tree).iter().for_each(|path| self.note(path));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            self.depth += 1;
            visit::visit_item_mod(self, item);
            self.depth -= 1;
        }
    }
}

/// What each module imports. A name that the root re-exports counts for the module that has it.
fn imports(root: &Path) -> Graph {
    let (mut modules, mut homes) = (Vec::new(), BTreeMap::new());
    for item in syn::parse_file(&fs::read_to_string(root).unwrap()).unwrap().items {
        match item {
            syn::Item::Mod(module) => modules.push(module.ident.to_string()),
            syn::Item::Use(item) => homes.extend(leaves(&item.tree).into_iter().map(|path| {
                assert_ne!(path.last().unwrap(), "*", "a glob in {} hides where names come from", root.display());
                let home = path.iter().find(|segment| !["crate", "self"].contains(&segment.as_str()));
                (path.last().unwrap().clone(), home.unwrap().clone())
            })),
            _ => {}
        }
    }
    let imported = |module: &String| {
        let mut used = RootNames { depth: 0, names: BTreeSet::new() };
        [module.clone(), format!("{module}.rs")]
            .iter()
            .map(|name| root.with_file_name(name))
            .filter(|path| path.exists())
            .for_each(|path| used.read(&path, 1));
        let homes = used.names.iter().map(|name| homes.get(name).unwrap_or(name));
        homes.filter(|home| *home != module && modules.contains(home)).cloned().collect()
    };
    modules.iter().map(|module| (module.clone(), imported(module))).collect()
}

/// What is left when the modules that import none, or that none imports, are taken away over and over.
fn circles(root: &str) -> Graph {
    let mut graph = imports(&in_repository(root));
    loop {
        let before = graph.clone();
        graph.values_mut().for_each(|imported| imported.retain(|module| before.contains_key(module)));
        graph.retain(|module, imported| !imported.is_empty() && before.values().any(|others| others.contains(module)));
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn the_engine_has_no_circles() {
    assert_eq!(circles("crates/engine/src/lib.rs"), Graph::new());
}

#[test]
fn the_server_has_no_circles() {
    assert_eq!(circles("crates/webhelm/src/main.rs"), Graph::new());
}

/// An expected failure: `Browser` has methods in the modules that it imports.
#[test]
#[should_panic = "\"browser\": {"]
fn the_page_layer_has_no_circles() {
    assert_eq!(circles("crates/page/src/lib.rs"), Graph::new());
}
