//! `mod.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use semver::{Op, Version, VersionReq};

use super::toml_reader::{Fields, Node, Reader};
use super::{ScriptLanguage, tidy_path};
use crate::source::definitions::Name;
use crate::value::{Credits, Id, ModInfo, Origin, Permission, Report, Side, SourceFile, printable, quoted};

/// Each of them is a former id of each of the mod's entries, too.
const MAX_FORMER_IDS: usize = 8;

/// A dependency, or an incompatibility.
#[derive(Debug, Clone)]
pub(crate) struct Relation {
    /// Its present id, once renames have been followed.
    pub other: Name,
    pub written_as: String,
    pub versions: VersionReq,
    pub optional: bool,
}

impl Relation {
    /// As a dependency. `2.0.0-beta` may lack what `>=2` asks for, and may already break what `<2` does.
    pub fn is_met_by(&self, version: &Version) -> bool {
        self.holds(version, |bound| bound == Op::LessEq)
    }

    /// As an incompatibility. For the same reasons, both `>=2` and `<2` rule `2.0.0-beta` out.
    pub fn rules_out(&self, version: &Version) -> bool {
        self.holds(version, |bound| bound != Op::Greater)
    }

    /// To semver a range leaves out the pre-releases inside it; to a modder it holds them.
    /// `at_edge` decides on a pre-release of the very version that a bound names.
    fn holds(&self, version: &Version, at_edge: fn(Op) -> bool) -> bool {
        let release = Version::new(version.major, version.minor, version.patch);
        self.versions.comparators.iter().all(|bound| {
            let named = Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0));
            if version.pre.is_empty() || named != release {
                bound.matches(&release)
            } else if bound.pre.is_empty() {
                at_edge(bound.op)
            } else {
                bound.matches(version)
            }
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    /// With the permissions as asked for, and the settings' defaults.
    pub info: ModInfo,
    pub origin: Origin,
    pub version: Version,
    pub component: Option<Name>,
    pub script: Option<(Name, ScriptLanguage)>,
    /// Files and folders that hold more of what `content.toml` does.
    pub content: Vec<Name>,
    /// Ids of things and of mods, as its code still expects to be shown them.
    pub uses_former_ids: Vec<String>,
    pub dependencies: Vec<Relation>,
    pub incompatible: Vec<Relation>,
}

impl Manifest {
    pub fn new(id: &str) -> Self {
        let info = ModInfo {
            id: id.into(),
            version: "0.0.0".into(),
            name: None,
            description: None,
            renamed_from: Vec::new(),
            side: Side::Both,
            has_code: false,
            is_data_pack: false,
            is_factory_data: false,
            permissions: BTreeSet::new(),
            settings: BTreeMap::new(),
            credits: Credits::default(),
            digest: None,
            signer: None,
        };
        Self {
            info,
            origin: Origin::default(),
            version: Version::new(0, 0, 0),
            component: None,
            script: None,
            content: Vec::new(),
            uses_former_ids: Vec::new(),
            dependencies: Vec::new(),
            incompatible: Vec::new(),
        }
    }

    /// Gives a manifest whenever the id can be read, so that the mod's other mistakes show too.
    pub fn parse(file: &Arc<SourceFile>, report: &mut Report) -> Option<Self> {
        let start = report.diagnostics.len();
        let manifest = Reader::document(file, report, |reader, fields| {
            let header = reader.required(fields, "mod", &file.at(0..0).into());
            let manifest =
                header.and_then(|node| reader.fields(node, |reader, fields| read_header(reader, fields, node)));
            let dependencies = relations(reader, fields.get("dependencies"), true);
            let incompatible = relations(reader, fields.get("incompatible"), false);
            let settings = reader.values(fields.get("settings"));
            manifest.map(|manifest| Self {
                dependencies,
                incompatible,
                info: ModInfo { settings, ..manifest.info },
                ..manifest
            })
        })?;
        report.attribute(start, &manifest.info.id);
        Some(manifest)
    }
}

fn read_header<'t>(reader: &mut Reader<'_>, fields: &mut Fields<'t>, node: &'t Node<'t>) -> Option<Manifest> {
    let header = reader.origin(node);
    let id = reader.required(fields, "id", &header).and_then(|node| reader.name(node)).and_then(|id| reader.mod_id(id));
    let mut manifest = Manifest::new(id.as_ref().map_or("", |id| &id.text));

    if let Some(node) = reader.required(fields, "version", &header)
        && let Some(text) = reader.text(node)
    {
        match Version::parse(text.trim()) {
            Ok(version) => (manifest.info.version, manifest.version) = (version.to_string(), version),
            Err(error) => {
                reader.bad::<()>(
                    node,
                    format!("{} is not a version: {error}", quoted(text)),
                    "write three numbers, as in \"1.2.0\"",
                );
            }
        }
    }
    let info = &mut manifest.info;
    info.name = reader.string(fields.get("name"));
    if let Some(node) = fields.get("renamed_from") {
        let formers = reader.names(Some(node));
        if formers.len() > MAX_FORMER_IDS {
            reader.bad::<()>(node, format!("it has more than {MAX_FORMER_IDS} former ids"), "leave out the oldest");
        }
        info.renamed_from = formers
            .into_iter()
            .take(MAX_FORMER_IDS)
            .filter_map(|name| Some(reader.mod_id(name)?.text.into()))
            .collect();
    }
    info.description = reader.string(fields.get("description"));
    info.credits = credits(reader, fields);
    info.side = fields.get("side").and_then(|node| reader.one_of(node, "side", &Side::NAMES)).unwrap_or_default();
    let permissions = reader.list(fields.get("permissions"));
    info.permissions =
        permissions.iter().filter_map(|node| reader.one_of(node, "permission", &Permission::NAMES)).collect();
    manifest.component = fields.get("component").and_then(|node| reader.name(node));
    manifest.script = fields.get("script").and_then(|node| script(reader, node, manifest.component.is_some()));
    info.has_code = manifest.component.is_some() || manifest.script.is_some();
    manifest.content = reader.names(fields.get("content"));
    let formers = reader.names(fields.get("uses_former_ids"));
    manifest.uses_former_ids = formers.into_iter().filter_map(|name| former_id(reader, name)).collect();
    manifest.origin = id?.origin;
    Some(manifest)
}

fn credits(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Credits {
    let authors = reader.names(fields.get("authors")).into_iter().map(|name| name.text).collect();
    let license = match (fields.get("license"), fields.get("licence")) {
        (Some(_), Some(second)) => reader.bad(second, "`license` and `licence` are one key", "leave one out"),
        (first, second) => reader.string(first.or(second)),
    };
    let homepage = fields.get("homepage").and_then(|node| {
        // A game may open it, so no other scheme will do.
        let address = reader.text(node)?.trim();
        let scheme = address.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        let is_plain = printable(address) == address && !address.contains([' ', '"', '<', '>']);
        match scheme.as_deref() {
            Some(scheme @ ("http" | "https")) if is_plain => Some(format!("{scheme}{}", &address[scheme.len()..])),
            _ => reader.bad(node, format!("{} is not a web address", quoted(address)), "start it with `https://`"),
        }
    });
    let icon = fields.get("icon").and_then(|node| {
        let path = tidy_path(reader.text(node)?.trim()).filter(|path| path.to_ascii_lowercase().ends_with(".png"));
        path.or_else(|| {
            reader.bad(node, "an icon is a `.png` file inside the mod", "write a path such as \"icon.png\"")
        })
    });
    Credits { authors, license, homepage, icon }
}

fn script(reader: &mut Reader<'_>, node: &Node<'_>, has_component: bool) -> Option<(Name, ScriptLanguage)> {
    let name = reader.name(node)?;
    match ScriptLanguage::of(&name.text) {
        _ if has_component => reader.bad(node, "a mod has a `script` or a `component`, not both", "leave one out"),
        Some(language) => Some((name, language)),
        None => reader.bad(
            node,
            format!("{} is neither Lua nor JavaScript", quoted(&name.text)),
            "name a `.lua` or `.js` file; other languages are built into a `component`",
        ),
    }
}

/// A full id, or a mod's.
fn former_id(reader: &mut Reader<'_>, name: Name) -> Option<String> {
    if !name.text.contains(':') {
        return Some(reader.mod_id(name)?.text);
    }
    let Err(error) = name.text.parse::<Id>() else { return Some(name.text) };
    reader.report.error("bad-id", error.to_string()).at(&name.origin).remedy("write a full id, or a mod's id");
    None
}

fn relations<'t>(reader: &mut Reader<'_>, table: Option<&'t Node<'t>>, may_be_optional: bool) -> Vec<Relation> {
    let range = |reader: &mut Reader<'_>, node: &Node<'_>| {
        let text = reader.text(node)?;
        VersionReq::parse(text).map_or_else(
            |error| {
                reader.bad(
                    node,
                    format!("{} is not a range of versions: {error}", quoted(text)),
                    "write \"*\", \"1.2\" or \">=1.2, <3\"",
                )
            },
            Some,
        )
    };
    let mut relations = Vec::new();
    for (other, node) in reader.entries(table) {
        let mut optional = false;
        let versions = if node.get_ref().is_table() {
            reader.fields(node, |reader, fields| {
                optional = may_be_optional && reader.flag(fields.get("optional"));
                range(reader, fields.get("version")?)
            })
        } else {
            range(reader, node)
        };
        let versions = versions.unwrap_or(VersionReq::STAR);
        let relation = |other: Name| Relation { written_as: other.text.clone(), other, versions, optional };
        relations.extend(reader.mod_id(other).map(relation));
    }
    relations
}
