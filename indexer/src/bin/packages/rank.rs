//! Turns the packages that have a name into the value of its row: up to three, best first.

use crate::front;
use crate::names::letters;
use crate::release::{Package, Release};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub type Index = BTreeMap<String, String>;

/// Where a package keeps a name. Within a release, a better place hides every worse one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Place {
    /// Where the compiler, linker or shell looks by itself.
    Default,
    /// In a folder that a flag must add.
    Nested,
}

struct Claim<'a> {
    release: u8,
    place: Place,
    package: &'a Package,
}

#[derive(Default)]
pub struct Claims<'a>(BTreeMap<String, Vec<Claim<'a>>>);

/// A package's standing for one key, over both releases.
#[derive(Default)]
struct Candidate {
    releases: Vec<u8>,
    nested: bool,
    demand: u32,
    usage: u32,
    dependents: usize,
}

impl<'a> Claims<'a> {
    /// Records that `owner` has the name, and that it is to be installed through its front.
    pub fn add(&mut self, release: &'a Release, key: &str, owner: &'a Package, place: Place) {
        self.add_exactly(release, key, front::for_key(release, owner, key), place);
    }

    pub fn add_exactly(&mut self, release: &Release, key: &str, package: &'a Package, place: Place) {
        self.0.entry(key.to_owned()).or_default().push(Claim { release: release.number, place, package });
    }

    /// Drops the keys for which no package passes the test.
    pub fn retain(&mut self, keep: impl Fn(&str, &Package) -> bool) {
        self.0.retain(|key, claims| claims.iter().any(|claim| keep(key, claim.package)));
    }

    /// Limits how many keys a package brings in. The shortest stay, as the likeliest to be asked for.
    pub fn limit(&mut self, allowance: impl Fn(&Package) -> u32) {
        let mut keys: Vec<_> = self.0.keys().cloned().collect();
        keys.sort_by_key(|key| (key.matches([':', '/']).count(), key.len()));
        let mut used = BTreeMap::<_, u32>::new();
        for key in keys {
            let mut wanted = false;
            for claim in &self.0[&key] {
                let count = used.entry((claim.release, &claim.package.name)).or_default();
                *count += 1;
                wanted |= *count <= allowance(claim.package) || claim.package.name == key;
            }
            if !wanted {
                self.0.remove(&key);
            }
        }
    }

    pub fn finish(self) -> Index {
        self.0.into_iter().map(|(key, claims)| (key.clone(), value(&key, &claims))).collect()
    }
}

fn value(key: &str, claims: &[Claim]) -> String {
    let hidden = |one: &Claim| claims.iter().any(|other| other.release == one.release && other.place < one.place);
    let mut candidates = BTreeMap::<_, Candidate>::new();
    for claim in claims.iter().filter(|claim| !hidden(claim)) {
        let candidate = candidates.entry(claim.package.name.as_str()).or_default();
        if !candidate.releases.contains(&claim.release) {
            candidate.releases.push(claim.release);
            candidate.nested |= claim.place == Place::Nested;
            candidate.demand += claim.package.demand;
            candidate.usage += claim.package.usage;
            candidate.dependents += claim.package.parents.len();
        }
    }
    let mut ranked: Vec<_> = candidates.into_iter().collect();
    ranked.sort_by_key(|(name, one)| {
        let standing = (10 * one.demand + one.usage, one.releases.len(), one.dependents, one.releases.last().copied());
        (*name != key, one.nested, Reverse(standing), name.len())
    });
    while let Some(at) = (1..ranked.len()).find(|&at| supersedes(&ranked[at], &ranked[0])) {
        ranked[..=at].rotate_right(1);
    }
    // The third place goes to a release that the first three would leave without an answer.
    let serves_anew = |at: &usize| {
        ranked[*at]
            .1
            .releases
            .iter()
            .any(|release| ranked[..*at].iter().all(|(_, one)| !one.releases.contains(release)))
    };
    if let Some(at) = (3..ranked.len()).find(serves_anew) {
        ranked.swap(2, at);
    }
    let names = ranked.iter().take(3).map(|(name, one)| match one.releases[..] {
        [only] => format!("{name}@{only}"),
        _ => (*name).to_owned(),
    });
    names.collect::<Vec<_>>().join(" ")
}

/// Debian's sources are older than the projects that people build, so a later version of the same library leads once
/// it has a third of the demand: SDL 2 before SDL 1.2, but not yet GTK 4 before GTK 3.
fn supersedes((name, one): &(&str, Candidate), (leader, other): &(&str, Candidate)) -> bool {
    let version = |name: &str| Vec::from_iter(name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>));
    letters(name) == letters(leader)
        && !version(leader).is_empty()
        && version(name) > version(leader)
        && one.releases.len() >= other.releases.len()
        && one.demand > 0
        && 3 * one.demand >= other.demand
}

/// The best package of a value, without its release.
pub fn first(value: &str) -> &str {
    value.split([' ', '@']).next().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of the key `k` from rows of `package, demand, place, releases`.
    fn ranked(rows: &[(&str, u32, Place, &[u8])]) -> String {
        let packages: Vec<_> = rows.iter().map(|row| (row.0, row.0, row.1, "", "")).collect();
        let releases = [Release::example(12, &packages), Release::example(13, &packages)];
        let mut claims = Claims::default();
        for release in &releases {
            for row in rows.iter().filter(|row| row.3.contains(&release.number)) {
                claims.add(release, "k", &release.packages[row.0], row.2);
            }
        }
        claims.finish().remove("k").unwrap()
    }

    #[test]
    fn the_default_place_hides_a_nested_copy_however_wanted() {
        assert_eq!(ranked(&[("big", 99, Place::Nested, &[12, 13]), ("own", 1, Place::Default, &[12, 13])]), "own");
    }

    #[test]
    fn a_namesake_leads_and_then_demand_decides() {
        let row = |name, demand| (name, demand, Place::Default, &[12, 13][..]);
        assert_eq!(ranked(&[row("a", 2), row("b", 9), row("c", 1), row("k", 0)]), "k b a");
    }

    #[test]
    fn a_later_version_leads_with_a_third_of_the_demand() {
        let row = |name, demand| (name, demand, Place::Default, &[12, 13][..]);
        assert_eq!(ranked(&[row("kit1.2", 90), row("kit2", 40), row("kit3", 5)]), "kit2 kit1.2 kit3");
    }

    #[test]
    fn each_release_keeps_an_answer() {
        let old = |name, demand| (name, demand, Place::Default, &[12][..]);
        let rows = [old("a", 9), old("b", 8), old("c", 7), ("d", 1, Place::Default, &[13][..])];
        assert_eq!(ranked(&rows), "a@12 b@12 d@13");
    }

    #[test]
    fn a_limit_keeps_the_shallowest_keys() {
        let release = Release::example(12, &[("p", "p", 0, "", "")]);
        let mut claims = Claims::default();
        for key in ["A::B::C", "Longer::Name", "A::B"] {
            claims.add(&release, key, &release.packages["p"], Place::Default);
        }
        claims.limit(|_| 2);
        assert_eq!(claims.finish().into_keys().collect::<Vec<_>>(), ["A::B", "Longer::Name"]);
    }
}
