//! Which of a crate's files name items of which others, with re-exports followed to their end.

use std::collections::BTreeMap;
use std::path::Path;

use syn::visit::Visit;

/// A file's path from the crate's root, such as `["runtime", "state"]`.
pub type Module = Vec<String>;

#[derive(Debug)]
pub struct Import {
    pub from: Module,
    /// The file that defines the item.
    pub to: Module,
    pub is_through_root: bool,
}

#[derive(Default)]
struct File {
    /// What each `use` brings into scope.
    uses: BTreeMap<String, Vec<String>>,
    /// Every path in it, in a `use` or not.
    paths: Vec<Vec<String>>,
}

impl File {
    fn add_use(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => return self.add_use([path, vec![step.ident.to_string()]].concat(), &step.tree),
            syn::UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree)),
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            syn::UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        if name != "self" {
            path.push(name.to_string());
            self.uses.insert(alias.to_string(), path.clone());
        }
        self.paths.push(path);
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    // In there `super` is the file itself.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

pub struct Imports(BTreeMap<Module, File>);

impl Imports {
    pub fn read(folder: &Path) -> Self {
        let mut files = BTreeMap::new();
        for (path, bytes) in craftbox_tests::packages::read_folder(folder) {
            let parts = path.trim_end_matches(".rs").split('/').filter(|part| !matches!(*part, "mod" | "lib"));
            let mut file = File::default();
            file.visit_file(&syn::parse_file(str::from_utf8(&bytes).unwrap()).unwrap());
            files.insert(parts.map(String::from).collect(), file);
        }
        Self(files)
    }

    pub fn all(&self) -> Vec<Import> {
        let mut imports = Vec::new();
        for (from, file) in &self.0 {
            for path in &file.paths {
                let mut is_through_root = false;
                let to = self.follow(from.clone(), path, &mut is_through_root);
                imports.extend((to != *from).then(|| Import { from: from.clone(), to, is_through_root }));
            }
        }
        imports
    }

    /// The file in which a path ends. One into another crate ends where it starts.
    fn follow(&self, mut at: Module, path: &[String], is_through_root: &mut bool) -> Module {
        for name in path {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                _ if self.0.contains_key(&child) => at = child,
                _ => {
                    let Some(further) = self.0[&at].uses.get(name).filter(|further| further[0] != *name) else { break };
                    *is_through_root |= at.is_empty();
                    return self.follow(at, further, is_through_root);
                }
            }
        }
        at
    }
}
