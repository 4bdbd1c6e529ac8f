//! Finds the names of users, and the addresses of people and machines.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::{Mask, Spans, is_listed, leading, span_of, trailing};

/// Accounts that belong to no person, and folders that are no account.
const STOCK_USERS: &str = "user username root admin runner runneradmin travis circleci jenkins vsts gitlab-runner \
    conda linuxbrew shared public default git ci build builder buildd builduser mockbuild docker ubuntu debian vagrant \
    app node dev test tmp bin lib include src share local work workspace cache install stage target oauth2 __token__";
/// Folders whose subfolders are named after users.
const HOMES: &str = "home homes users Users people scratch pscratch cscratch u media";
/// Tools put the user's name after these.
const NAME_PREFIXES: [&str; 5] = ["_bazel_", "pytest-of-", "hsperfdata_", "torchinductor_", "torch_extensions_"];
const SHARED_FOLDERS: [&str; 3] = ["/tmp/", "/var/cache/", "/dev/shm/"];
/// A cluster's homes lie at most this deep.
const MAX_HOME_DEPTH: usize = 4;

pub(super) fn find(line: &str, spans: &mut Spans) {
    let mut hide = |part: &str, mask| spans.push((span_of(line, part), mask));
    users_in_paths(line, &mut hide);
    accounts(line, &mut hide);
    addresses(line, &mut hide);
}

fn users_in_paths(line: &str, hide: &mut impl FnMut(&str, Mask)) {
    let named = NAME_PREFIXES.iter().flat_map(|prefix| line.split(prefix).skip(1)).map(name_starting);
    let homes = line.split(|c: char| c.is_whitespace() || "\"'=:;,()[]".contains(c)).filter_map(home_owner);
    let in_shared = || SHARED_FOLDERS.iter().flat_map(|folder| line.split(folder).skip(1));
    let stages =
        in_shared().filter(|rest| rest[name_starting(rest).len()..].starts_with("/spack-stage")).map(name_starting);
    let names = named.chain(homes).chain(stages).chain(windows_owners(line));
    names.filter(|name| !is_stock_user(name)).for_each(|name| hide(name, Mask::User));
    // In a folder that all users share, tools keep theirs apart as `TOOL-USER`.
    let suffixes = in_shared().filter_map(|rest| Some(name_starting(rest).split_once(['-', '_'])?.1));
    let is_name =
        |name: &&str| name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_stock_user(name);
    suffixes.filter(is_name).for_each(|name| hide(name, Mask::Doubtful));
}

/// E-mail addresses, and the `user@host` of a prompt.
fn accounts(line: &str, hide: &mut impl FnMut(&str, Mask)) {
    for (at, _) in line.match_indices('@') {
        let user = trailing(&line[..at], |c| c.is_alphanumeric() || "._+-".contains(c));
        let host = leading(&line[at + 1..], |c| c.is_ascii_alphanumeric() || ".-_".contains(c)).trim_end_matches('.');
        let after = &line[at + 1 + host.len()..];
        let domain = host.rsplit_once('.').map_or("", |(_, last)| last);
        let is_prompt =
            after.starts_with(":~") || after.split(' ').take(3).any(|word| word.ends_with(['$', '#']) || word == "%");
        let is_in_url = line[..at].trim_end_matches(|c: char| !c.is_whitespace() && c != '/').ends_with("://");
        if user.is_empty() || is_in_url || user == "git" || !host.starts_with(char::is_alphabetic) {
            continue;
        } else if is_prompt {
            [(user, Mask::User), (host, Mask::Host)]
                .into_iter()
                .filter(|(name, _)| !is_stock_user(name))
                .for_each(|(name, mask)| hide(name, mask));
        } else if domain.len() >= 2 && domain.chars().all(char::is_alphabetic) {
            hide(&line[at - user.len()..at + 1 + host.len()], Mask::Email);
        }
    }
}

fn addresses(line: &str, hide: &mut impl FnMut(&str, Mask)) {
    for found in line.split(|c: char| !c.is_ascii_digit() && c != '.').map(|found| found.trim_matches('.')) {
        let span = span_of(line, found);
        if is_ipv4(&line[..span.start], found, &line[span.end..]) {
            hide(found, Mask::Address);
        }
    }
    for found in line.split(|c: char| !c.is_alphanumeric() && c != ':').filter(|found| found.contains(char::is_numeric))
    {
        if found.parse().is_ok_and(|address: Ipv6Addr| address.segments()[0] >= 0x2000) {
            hide(found, Mask::Address);
        }
    }
}

pub(super) fn is_stock_user(name: &str) -> bool {
    !name.starts_with(char::is_alphanumeric) || name.len() < 2 || is_listed(STOCK_USERS, &name.to_ascii_lowercase())
}

fn name_starting(text: &str) -> &str {
    leading(text, |c| c.is_alphanumeric() || "._-@".contains(c)).trim_end_matches('.')
}

/// The user in `/home/jo`, `/home1/08123/jo` or `/global/homes/j/jo`.
fn home_owner(path: &str) -> Option<&str> {
    let (before, rooted) = path.split_once('/')?;
    if let Some(name) = before.strip_prefix('~').filter(|name| name.starts_with(char::is_alphabetic)) {
        return Some(name);
    }
    let folders: Vec<&str> = rooted.split('/').filter(|folder| !folder.is_empty()).take(2 * MAX_HOME_DEPTH).collect();
    if before.ends_with(char::is_alphanumeric) && !before.starts_with('-') {
        return None;
    }
    let is_home =
        |folder: &str| is_listed(HOMES, folder.trim_end_matches(char::is_numeric)) || folder.ends_with("home");
    // Large sites spread their users over numbered or lettered folders.
    let is_shelf =
        |folder: &str| folder.len() == 1 || folder.bytes().all(|byte| byte.is_ascii_digit()) || folder == "sd";
    let is_shelved = |at: usize| {
        is_listed("user work data", folders[at].trim_end_matches(char::is_numeric))
            && folders.get(at + 1).is_some_and(|next| is_shelf(next))
    };
    let outside_projects =
        folders.iter().take(MAX_HOME_DEPTH).take_while(|folder| !is_listed("src app lib usr", folder)).count();
    let home = (0..outside_projects).find(|&at| is_home(folders[at]) || is_shelved(at))?;
    folders[home + 1..].iter().find(|folder| !is_home(folder) && !is_shelf(folder)).map(|folder| name_starting(folder))
}

/// A name on Windows may hold spaces.
fn windows_owners(line: &str) -> impl Iterator<Item = &str> {
    let homes =
        ["\\Users\\", "\\users\\", ":/Users/", "/c/Users/"].into_iter().flat_map(|home| line.split(home).skip(1));
    homes.map(|rest| rest.trim_start_matches('\\')).map(|rest| {
        let folder = leading(rest, |c| !"\\/\"':;<".contains(c));
        if folder.len() <= 40 && rest[folder.len()..].starts_with(['\\', '/']) { folder } else { name_starting(rest) }
    })
}

/// Four numbers can also be a version, such as cuDNN 8.9.7.29; what stands around them tells.
fn is_ipv4(before: &str, found: &str, after: &str) -> bool {
    let Ok(address) = found.parse::<Ipv4Addr>() else { return false };
    let word =
        trailing(before.trim_end_matches([' ', ':', '=', '"', '\'', '(']), char::is_alphabetic).to_ascii_lowercase();
    let has_port = after.starts_with(':') && after[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || "-_.".contains(c))
        || before.ends_with("==")
        || after.starts_with(|c: char| c.is_alphabetic() || "-_+".contains(c));
    let is_named = word.ends_with("version") || is_listed("cudnn tensorrt cublas driver v", &word);
    let is_folder = before.ends_with(['/', '\\']) && !before.ends_with("//") && after.starts_with(['/', '\\']);
    let is_version = !has_port && (is_joined || is_named || is_folder);
    !is_version && !address.is_loopback() && !address.is_unspecified()
}
