//! The shape of the crates: imports point down, and a type's methods stay together.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    Item, ItemUse, UseTree,
    visit::{self, Visit},
};

use crate::harness::*;

const ROOTS: [&str; 3] = ["crates/engine/src/lib.rs", "crates/page/src/lib.rs", "crates/webhelm/src/main.rs"];

/// A path from a crate's root.
type Names = Vec<String>;

/// Each path that a `use` names, with the name that it gets.
fn leaves(tree: &UseTree) -> Vec<(Names, String)> {
    match tree {
        UseTree::Path(path) => {
            let within = |(rest, name)| ([vec![path.ident.to_string()], rest].concat(), name);
            leaves(&path.tree).into_iter().map(within).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(name) => vec![(vec![name.ident.to_string()], name.ident.to_string())],
        UseTree::Rename(name) => vec![(vec![name.ident.to_string()], name.rename.to_string())],
        UseTree::Glob(_) => Vec::new(),
    }
}

/// One file, without its tests.
#[derive(Default)]
struct Module {
    /// The paths that it uses, as written.
    paths: Vec<Names>,
    /// What it imports under each name, which others can take from it in turn.
    imports: BTreeMap<String, Names>,
    /// The types that it gives methods of their own.
    implements: Vec<String>,
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        for (path, name) in leaves(&item.tree) {
            self.paths.push(path.clone());
            self.imports.insert(name, path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(of)) = (&item.trait_, &*item.self_ty) {
            self.implements.push(of.path.segments[0].ident.to_string());
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

#[derive(Default)]
struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn read(root: &str) -> Self {
        let mut all = Self::default();
        all.add(&in_repository(root), Vec::new());
        all
    }

    fn add(&mut self, file: &Path, name: Names) {
        let (syntax, mut module) = (syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap(), Module::default());
        module.visit_file(&syntax);
        for item in syntax.items {
            let Item::Mod(syn::ItemMod { ident, content: None, .. }) = item else { continue };
            let files = [format!("{ident}.rs"), format!("{ident}/mod.rs")].map(|name| file.with_file_name(name));
            if ident != "tests" {
                self.add(
                    files.iter().find(|file| file.exists()).unwrap(),
                    [name.clone(), vec![ident.to_string()]].concat(),
                );
            }
        }
        self.0.insert(name, module);
    }

    /// The module that declares what a path names, and the name there. A re-export counts for the module that has it.
    fn home(&self, from: &Names, path: &[String]) -> (Names, String) {
        let mut module = from.clone();
        for (index, segment) in path.iter().enumerate() {
            let child = [module.clone(), vec![segment.clone()]].concat();
            match (segment.as_str(), self.0[&module].imports.get(segment)) {
                ("crate", _) => module.clear(),
                ("super", _) => drop(module.pop()),
                ("self", _) => {}
                _ if self.0.contains_key(&child) => module = child,
                (_, Some(import)) if import[0] != *segment => {
                    return self.home(&module, &[import, &path[index + 1..]].concat());
                }
                _ => return (module, segment.clone()),
            }
        }
        (module, String::new())
    }

    /// The modules of each folder that depend on themselves through their neighbours.
    fn circles(&self) -> BTreeSet<(String, String)> {
        let mut edges = BTreeSet::new();
        for (from, module) in &self.0 {
            for (to, _) in module.paths.iter().map(|path| self.home(from, path)) {
                let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
                if shared < from.len().min(to.len()) {
                    edges.insert((from[..=shared].join("::"), to[..=shared].join("::")));
                }
            }
        }
        loop {
            let before = edges.clone();
            edges.retain(|(from, to)| {
                before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from)
            });
            if edges == before {
                return edges;
            }
        }
    }
}

#[test]
fn no_module_imports_itself_through_others() {
    for root in ROOTS {
        assert_eq!(Crate::read(root).circles(), BTreeSet::new(), "in {root}");
    }
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in
        [("lib", "mod a; mod b; pub use b::B;"), ("a", "use crate::B;"), ("b", "fn f(_: super::a::A) {}")]
    {
        fs::write(folder.path().join(format!("{name}.rs")), code).unwrap();
    }
    assert_eq!(Crate::read(folder.path().join("lib.rs").to_str().unwrap()).circles().len(), 2);
}

/// In `page`, that is one file. An engine or a toolset may have one folder.
#[test]
fn a_types_methods_are_in_one_place() {
    for root in ROOTS {
        let (all, mut places) = (Crate::read(root), BTreeMap::<_, BTreeSet<_>>::new());
        for (name, module) in &all.0 {
            let whole = root.contains("/page/") && name.first().is_some_and(|top| top != "policy");
            for of in &module.implements {
                let place = name.iter().take(if whole { usize::MAX } else { 1 }).cloned().collect::<Vec<_>>();
                places.entry(all.home(name, std::slice::from_ref(of))).or_default().insert(place);
            }
        }
        places.retain(|_, places| places.len() > 1);
        assert_eq!(places, BTreeMap::new(), "in {root}");
    }
}
