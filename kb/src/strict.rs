//! What `check --strict` asks beyond a working entry. None of it makes an entry wrong, so a team may leave it off.

use std::collections::BTreeSet;

use buildlore_engine::{Article, Entry, Knowledge, Node, Role, plain_text};

use crate::{EntryFile, Library, Problem};

/// Each platform, with text that shows it in a pattern or an example.
const PLATFORMS: [(&str, &str); 4] = [
    ("Windows", "windows win32 win64 msvc mingw msys .exe .dll .lib .bat .ps1 :\\ lnk msb powershell visual winerror"),
    ("macOS", "macos darwin apple xcode .dylib /users/ /library/ homebrew framework mach- dyld arm64"),
    ("Alpine", "alpine musl apk"),
    ("WSL", "wsl /mnt/"),
];
/// A Fix that opens so refers to something that its reader may have skipped.
const BACKWARD_OPENINGS: [&str; 10] =
    ["Otherwise", "Or ", "If that ", "If not", "Then ", "Also ", "Instead", "Do that", "It ", "They "];

pub fn check_strictly(library: &Library, knowledge: &Knowledge) -> Vec<Problem> {
    let general: BTreeSet<&String> = knowledge.entries().iter().flat_map(|entry| &entry.replaces).collect();
    let mut problems = Vec::new();
    for EntryFile { entry, file, .. } in library.files.values() {
        let article = entry.article.get();
        let mut report =
            |place: &str, message: String, remedy| problems.push(file.problem_with(place, message, remedy));
        let is_broad = entry.role == Role::Harmless || general.contains(&entry.id);
        if is_broad && article.examples.iter().all(|example| example.matches) {
            let message = "a general or harmless entry has no near miss".to_owned();
            report("## Examples", message, "add a ```log miss block with a line that shares its words");
        }
        if let Some(claim) = untested_claim(entry, &file.text) {
            let message = format!("the title names {claim}, which nothing in the entry shows");
            report(&entry.title, message, "test for it, record it in `release`, or leave it out of the title");
        }
        if let Some(opening) = backward_opening(article) {
            let message = format!("the Fix opens with `{}`, so it leans on the summary", opening.trim_end());
            report("## Fix", message, "say what to do in words that stand alone");
        }
    }
    problems
}

/// A version or platform of the title that no pattern, example, reproduction or `release` has.
fn untested_claim<'a>(entry: &'a Entry, text: &str) -> Option<&'a str> {
    let (front, rest) = text.split_once("\n# ")?;
    let evidence = [front, rest.split_once("\n## Examples").map_or("", |(_, examples)| examples)].concat();
    let evidence = evidence.to_lowercase();
    let words: Vec<&str> = entry.title.split(' ').map(|word| word.trim_end_matches([',', ':', ';'])).collect();
    let is_version =
        |word: &str| word.starts_with(char::is_numeric) && word.chars().all(|c| c.is_numeric() || c == '.');
    let versions = words.windows(2).filter(|pair| pair[0].contains(char::is_uppercase) && is_version(pair[1]));
    let version = versions.map(|pair| pair[1]).find(|version| !evidence.replace('\\', "").contains(version));
    let is_shown = |signs: &str| signs.split(' ').any(|sign| evidence.contains(sign));
    let platform = PLATFORMS.into_iter().find(|(name, signs)| words.contains(name) && !is_shown(signs));
    version.filter(|_| entry.article.get().release.is_none()).or(platform.map(|(name, _)| name))
}

fn backward_opening(article: &Article) -> Option<&'static str> {
    let first = article.sections.iter().find(|section| section.heading == "Fix")?.body.first()?;
    let text = if matches!(first, Node::Paragraph(_)) { plain_text(first.children()) } else { String::new() };
    BACKWARD_OPENINGS.into_iter().find(|opening| text.starts_with(opening))
}
