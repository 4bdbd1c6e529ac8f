//! Compiles the built-in knowledge base into the binary and, for `make package`, the web app too.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let root = Path::new(buildlore_kb::BUILT_IN);
    for part in ["entries", "signals", "proofs", "indexes", "packages.toml"] {
        println!("cargo::rerun-if-changed={}", root.join(part).display());
    }
    let mut library = buildlore_kb::Library::default();
    library.add_folder(root);
    // A broken entry must not stop this build, since this binary is what reports on it.
    if !library.problems.is_empty() {
        println!("cargo::warning=the knowledge base has problems; `buildlore check kb` lists them");
    }
    let knowledge = library.compile();
    fs::write(out.join("knowledge.bin"), knowledge.to_bytes())?;
    let mut indexes = String::new();
    for (name, lines) in &knowledge.indexes().0 {
        fs::write(out.join(name), lines.as_bytes())?;
        indexes += &format!("({name:?}, include_str!({:?})),", out.join(name));
    }
    fs::write(out.join("indexes.rs"), format!("&[{indexes}]"))?;

    println!("cargo::rerun-if-env-changed=BUILDLORE_EMBED_APP");
    let mut files = String::new();
    if let Some(app) = env::var_os("BUILDLORE_EMBED_APP") {
        println!("cargo::rerun-if-changed={}", app.display());
        for item in fs::read_dir(app)? {
            let item = item?;
            files += &format!("({:?}, include_bytes!({:?})),", item.file_name(), item.path());
        }
    }
    fs::write(out.join("web_app.rs"), format!("&[{files}]"))
}
