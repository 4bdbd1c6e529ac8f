//! The names by which builds ask for a dependency, and the table of packages that have them.

use serde::{Deserialize, Serialize};

/// A family of systems that share package names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Debian,
    Fedora,
    Arch,
    Alpine,
    Brew,
    Conda,
    Msys2,
    Vcpkg,
}

impl System {
    pub const ALL: [Self; 8] =
        [Self::Debian, Self::Fedora, Self::Arch, Self::Alpine, Self::Brew, Self::Conda, Self::Msys2, Self::Vcpkg];

    /// Its column in `packages.toml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Debian => "debian",
            Self::Fedora => "fedora",
            Self::Arch => "arch",
            Self::Alpine => "alpine",
            Self::Brew => "brew",
            Self::Conda => "conda",
            Self::Msys2 => "msys2",
            Self::Vcpkg => "vcpkg",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Debian => "Debian, Ubuntu",
            Self::Fedora => "Fedora",
            Self::Arch => "Arch",
            Self::Alpine => "Alpine",
            Self::Brew => "Homebrew",
            Self::Conda => "conda-forge",
            Self::Msys2 => "MSYS2",
            Self::Vcpkg => "vcpkg",
        }
    }

    pub(crate) fn installer(self) -> &'static str {
        match self {
            Self::Debian => "sudo apt install",
            Self::Fedora => "sudo dnf install",
            Self::Arch => "sudo pacman -S",
            Self::Alpine => "apk add",
            Self::Brew => "brew install",
            Self::Conda => "conda install -c conda-forge",
            Self::Msys2 => "pacman -S",
            Self::Vcpkg => "vcpkg install",
        }
    }
}

/// The kind of name by which a build asks for a dependency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NameKind {
    Header,
    Library,
    Command,
    PkgConfig,
    CMake,
    /// A shared library as a program loads it, such as `libGL.so.1`.
    Soname,
    /// Any other file that a build names.
    File,
    /// Of Autoconf.
    Macro,
    Perl,
    Python,
}

impl NameKind {
    pub const ALL: [Self; 10] = [
        Self::Header,
        Self::Library,
        Self::Command,
        Self::PkgConfig,
        Self::CMake,
        Self::Soname,
        Self::File,
        Self::Macro,
        Self::Perl,
        Self::Python,
    ];

    /// Its key in `packages.toml`, the name of its index, and by default that of the capture that is looked up.
    pub fn key(self) -> &'static str {
        match self {
            Self::Header => "header",
            Self::Library => "library",
            Self::Command => "command",
            Self::PkgConfig => "pkgconfig",
            Self::CMake => "cmake",
            Self::Soname => "soname",
            Self::File => "file",
            Self::Macro => "macro",
            Self::Perl => "perl",
            Self::Python => "python",
        }
    }

    /// The name as the table spells it: `libz.so.1` and `z` are one library.
    pub(crate) fn bare(self, name: &str) -> &str {
        let file = name.rsplit('/').next().unwrap_or(name);
        match self {
            Self::Command | Self::Soname => file,
            Self::Library => {
                let stem = file.split_once(".so").map(|(stem, _)| stem).or_else(|| file.strip_suffix(".a"));
                stem.map_or(file, |stem| stem.trim_start_matches(':').strip_prefix("lib").unwrap_or(stem))
            }
            _ => name,
        }
    }

    pub(crate) fn fits(self, listed: &str, name: &str) -> bool {
        match self {
            Self::Header if listed.ends_with('/') => name.starts_with(listed),
            Self::CMake => listed.eq_ignore_ascii_case(name),
            _ => listed == name,
        }
    }

    /// The names under which dnf and apk install whatever has this one.
    pub(crate) fn capabilities(self, name: &str) -> Vec<(System, String)> {
        let (fedora, alpine) = match self {
            Self::PkgConfig => (format!("'pkgconfig({name})'"), Some(format!("pc:{name}"))),
            Self::Command => (format!("/usr/bin/{name}"), Some(format!("cmd:{name}"))),
            Self::Soname => (format!("'{name}()(64bit)'"), Some(format!("so:{name}"))),
            Self::CMake => (format!("'cmake({name})'"), None),
            Self::Perl => (format!("'perl({name})'"), None),
            _ => return Vec::new(),
        };
        [(System::Fedora, fedora)].into_iter().chain(alpine.map(|name| (System::Alpine, name))).collect()
    }

    /// Commands that ask each package manager which package has the file.
    pub(crate) fn finders(self, name: &str) -> Vec<(System, String)> {
        let file = match self {
            Self::Header | Self::Soname => name.to_owned(),
            Self::File | Self::Macro | Self::Perl | Self::Python => return Vec::new(),
            Self::Library => format!("lib{name}.so"),
            Self::Command => format!("bin/{name}"),
            Self::PkgConfig => format!("{name}.pc"),
            Self::CMake => {
                let debian = format!("apt-file search -ix '/{name}-?config.cmake$'");
                return vec![(System::Debian, debian), (System::Fedora, format!("dnf provides 'cmake({name})'"))];
            }
        };
        vec![
            (System::Debian, format!("apt-file search '/{file}'")),
            (System::Fedora, format!("dnf provides '*/{file}'")),
            (System::Arch, format!("pacman -Fx '/{file}$'")),
        ]
    }
}

/// One dependency: the names that builds know it by, and its package on each system.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Package {
    pub id: String,
    pub names: Vec<(NameKind, String)>,
    pub packages: Vec<(System, String)>,
    pub note: Option<String>,
}
