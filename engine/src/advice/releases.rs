//! When a name came or went, by the releases that the index sampled.

use super::Situation;
use super::condition::compare_versions;
use crate::{Captures, Knowledge};

/// Adds the captures `library`, `working_version` and `failing_version`, the two neighbouring releases between which `key` changed, and
/// `conda` and `pypi` where a package of the library can be pinned. `None` unless it changed once, in this direction.
pub(super) fn describe(
    knowledge: &Knowledge,
    key: &str,
    was_removed: bool,
    situation: &Situation,
    captures: &mut Captures,
) -> Option<()> {
    let indexes = knowledge.indexes();
    let (id, presence) = indexes.find("identifier", key).filter(|row| !row.contains(' '))?.split_once(':')?;
    let [library, versions, conda, pypi] =
        indexes.find("releases", id)?.split('\t').collect::<Vec<_>>().try_into().ok()?;
    let versions: Vec<&str> = versions.split(' ').collect();
    let (before, after) = if was_removed { ('1', '0') } else { ('0', '1') };
    let change = presence.find(after).filter(|&change| change > 0 && !presence[change..].contains(before))?;
    let (older, newer) = (*versions.get(change - 1)?, *versions.get(change)?);

    // If the log shows a release that has the name, the fault lies elsewhere.
    let fact = match (id, conda) {
        (_, "cuda-version") => "cuda",
        ("node", _) => "nodejs",
        ("libtorch", _) => "pytorch",
        ("sycl", _) => "oneapi",
        _ => id,
    };
    let has_it = |version: &&str| match was_removed {
        true => compare_versions(version, older).is_le() || version.starts_with(&format!("{older}.")),
        false => compare_versions(version, newer).is_ge(),
    };
    let shown = situation.facts(fact);
    if !shown.is_empty() && shown.iter().all(has_it) {
        return None;
    }
    let (has, lacks) = if was_removed { (older, newer) } else { (newer, older) };
    for (name, value) in [
        ("library", library),
        ("library_id", id),
        ("working_version", has),
        ("failing_version", lacks),
        ("conda", conda),
        ("pypi", pypi),
    ] {
        captures.insert(name, value.as_bytes());
    }
    Some(())
}
