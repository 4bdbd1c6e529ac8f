//! Reads `packages.toml`.

use std::collections::{BTreeMap, HashMap};

use buildlore_engine::{NameKind, Package, System};
use serde::Deserialize;
use toml::Spanned;

use crate::{Problem, SourceFile};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    header: Vec<String>,
    library: Vec<String>,
    command: Vec<String>,
    pkgconfig: Vec<String>,
    cmake: Vec<String>,
    debian: Option<String>,
    fedora: Option<String>,
    arch: Option<String>,
    alpine: Option<String>,
    brew: Option<String>,
    conda: Option<String>,
    msys2: Option<String>,
    vcpkg: Option<String>,
    note: Option<String>,
}

pub(crate) fn parse(file: &SourceFile, problems: &mut Vec<Problem>) -> Vec<Package> {
    let rows: BTreeMap<Spanned<String>, Row> =
        file.parse_toml().map_err(|problem| problems.push(problem)).unwrap_or_default();
    let mut owners: HashMap<(NameKind, String), String> = HashMap::new();
    let mut packages = Vec::new();
    for (id, row) in rows {
        let mut report = |message: String, remedy| problems.push(file.problem(id.span().start, message, remedy));
        let names = NameKind::ALL.into_iter().zip([row.header, row.library, row.command, row.pkgconfig, row.cmake]);
        let names: Vec<(NameKind, String)> =
            names.flat_map(|(kind, names)| names.into_iter().map(move |name| (kind, name))).collect();
        for name in &names {
            if let Some(other) = owners.insert(name.clone(), id.to_string()) {
                report(format!("the {} `{}` is also in the row `{other}`", name.0.key(), name.1), "keep it in one row");
            }
        }
        let systems = [
            (System::Debian, row.debian),
            (System::Fedora, row.fedora),
            (System::Arch, row.arch),
            (System::Alpine, row.alpine),
            (System::Brew, row.brew),
            (System::Conda, row.conda),
            (System::Msys2, row.msys2),
            (System::Vcpkg, row.vcpkg),
        ];
        let listed: Vec<(System, String)> =
            systems.into_iter().filter_map(|(system, names)| Some((system, names?))).collect();
        let is_names = |names: &str| names.chars().all(|c| c.is_ascii_alphanumeric() || " ._+@/-".contains(c));
        if listed.is_empty() || !listed.iter().all(|(_, names)| is_names(names)) {
            report(
                format!("the row `{id}` does not name its packages"),
                "give at least one system, and only package names",
            );
        }
        packages.push(Package { id: id.into_inner(), names, packages: listed, note: row.note });
    }
    packages
}
