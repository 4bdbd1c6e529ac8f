//! Reads which symbols a library defines, and which names its headers mention.

use anyhow::Result;
use buildlore_indexer::command::run;
use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

/// The C functions and variables that a shared object offers to new programs.
pub fn dynamic(library: &Path) -> Result<Vec<String>> {
    Ok(parse(&run(Command::new("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(library))?))
}

/// The functions in a static or import library.
pub fn archived(library: &Path) -> Result<Vec<String>> {
    Ok(parse(&run(Command::new("nm").args(["--extern-only", "--defined-only", "--portability"]).arg(library))?))
}

fn parse(listing: &str) -> Vec<String> {
    let names = listing.lines().filter_map(|line| {
        let mut fields = line.split(' ');
        let (symbol, kind) = (fields.next()?, fields.next()?);
        // `name@@VERSION` is the current version. `name@VERSION` is kept for old programs only.
        let name = symbol.split("@@").next()?;
        (["T", "W", "i", "D", "B", "R", "V"].contains(&kind) && name.chars().all(is_word) && !name.starts_with("_Z"))
            .then_some(name)
    });
    names.map(str::to_owned).collect()
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Adds every word of the headers under a folder.
pub fn collect_words(folder: &Path, words: &mut HashSet<String>) -> Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() {
            collect_words(&path, words)?;
        } else if kind.is_file() && path.extension().is_some_and(|extension| extension == "h") {
            for word in String::from_utf8_lossy(&std::fs::read(path)?).split(|c| !is_word(c)) {
                if !words.contains(word) {
                    words.insert(word.to_owned());
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_current_c_symbols_count() {
        let listing = "V_1 A 0\nkit_open@@V_1 T 10 4\nkit_old@V_1 T 20 4\n_ZN3kit3runEv T 30 4\nkit_errno B 40 4\n";
        assert_eq!(parse(listing), ["kit_open", "kit_errno"]);
    }
}
