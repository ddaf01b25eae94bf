//! No modules of the workspace import each other.
//!
//! Cargo forbids a cycle among crates. This test forbids one among the modules that share a parent,
//! at any depth. A module counts with all that is inside it, and a name that the parent re-exports
//! counts for the module that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};
use walkdir::WalkDir;

/// The names that lead from the root of a crate to a module or an item.
type Route = Vec<String>;

/// What the modules of one crate refer to.
#[derive(Default)]
struct Imports {
    modules: BTreeSet<Route>,
    /// Each path, with the module that it is written in.
    paths: Vec<(Route, Route)>,
    /// For each name that a `use` brings into a module, the path that it stands for there.
    aliases: BTreeMap<Route, Route>,
    /// The module that is being read.
    here: Route,
}

impl Imports {
    fn read(&mut self, module: Route, text: &str) {
        self.modules.insert(module.clone());
        self.here = module;
        self.visit_file(&syn::parse_file(text).unwrap());
    }

    fn import(&mut self, before: &[String], tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(path) => return self.import(&with(before, &path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(before, tree));
            }
            UseTree::Glob(_) => return self.paths.push((self.here.clone(), before.to_vec())),
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        self.aliases.insert(with(&self.here, alias), with(before, last));
        self.paths.push((self.here.clone(), with(before, last)));
    }

    /// The innermost module that a path leads into, unless that is in another crate.
    fn module_of(&self, from: &[String], path: &[String]) -> Option<Route> {
        let mut module = from.to_vec();
        for (position, name) in path.iter().enumerate() {
            let inner = with(&module, name);
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.modules.contains(&inner) => module = inner,
                _ if position == 0 => return None,
                _ if let Some(alias) = self.aliases.get(&inner) => {
                    return self.module_of(&module, &[alias, &path[position + 1..]].concat());
                }
                _ => break,
            }
        }
        Some(module)
    }

    /// Each set of sibling modules that import each other.
    fn cycles(&self) -> Vec<String> {
        let targets: Vec<_> =
            self.paths.iter().map(|(from, path)| self.module_of(from, path)).collect();
        let mut graph = DiGraphMap::<&[String], ()>::new();
        for ((from, _), to) in self.paths.iter().zip(&targets) {
            if let Some(to) = to
                && let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b)
            {
                graph.add_edge(&from[..=fork], &to[..=fork], ());
            }
        }
        let describe = |cycle: Vec<&[String]>| {
            let names: BTreeSet<_> = cycle.iter().map(|module| module.join("::")).collect();
            Vec::from_iter(names).join(", ")
        };
        tarjan_scc(&graph).into_iter().filter(|cycle| cycle.len() > 1).map(describe).collect()
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(&[], &item.tree);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.here.push(item.ident.to_string());
        self.modules.insert(self.here.clone());
        visit::visit_item_mod(self, item);
        self.here.pop();
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string());
        self.paths.push((self.here.clone(), names.collect()));
        visit::visit_path(self, path);
    }
}

fn with(route: &[String], name: impl ToString) -> Route {
    [route, &[name.to_string()]].concat()
}

fn imports_in(sources: &Path) -> Imports {
    let mut imports = Imports::default();
    for file in WalkDir::new(sources).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_some_and(|extension| extension == "rs") {
            let path = file.strip_prefix(sources).unwrap().with_extension("");
            let mut module: Route = path.iter().map(|name| name.display().to_string()).collect();
            module.pop_if(|last| matches!(last.as_str(), "lib" | "main" | "mod"));
            imports.read(module, &fs::read_to_string(file).unwrap());
        }
    }
    imports
}

#[test]
fn no_modules_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest: toml::Table =
        fs::read_to_string(root.join("Cargo.toml")).unwrap().parse().unwrap();
    let mut cycles = Vec::new();
    for member in manifest["workspace"]["members"].as_array().unwrap() {
        let member = member.as_str().unwrap();
        let found = imports_in(&root.join(member).join("src")).cycles();
        cycles.extend(found.iter().map(|cycle| format!("{member}: {cycle}")));
    }
    assert!(cycles.is_empty(), "these modules import each other:\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let cycles = |text| {
        let mut imports = Imports::default();
        imports.read(Route::new(), text);
        imports.cycles()
    };
    for text in [
        "mod a { use crate::b::B; } mod b { use super::{a::{self, A}}; }",
        "mod a { mod inner { fn f() { crate::b::g() } } } mod b { use crate::a::inner::*; }",
        "pub use a::A; mod a { use crate::b::B; } mod b { use super::A; }",
    ] {
        assert_eq!(cycles(text), ["a, b"], "{text}");
    }
    let ring = "mod m { mod a { use super::b; } mod b { use super::c; } mod c { use super::a; } }";
    assert_eq!(cycles(ring), ["m::a, m::b, m::c"]);
    assert_eq!(cycles("struct S; mod a { use super::{S, b}; } mod b { use crate::S; }"), [""; 0]);
}
