//! Each test is a tiny library, with one header for each release, taken through libclang.

use super::*;
use crate::parse::parse;
use crate::tree::Tree;
use std::fs;
use std::sync::Mutex;

/// A process can have only one `Clang` at a time.
static TURN: Mutex<()> = Mutex::new(());

/// The rows, as `key bits`. What follows `---` in a release goes into a second header, which is not parsed.
fn rows(language: &str, releases: &[&str]) -> Vec<String> {
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let clang = clang::Clang::new().expect("these tests need libclang");
    let one = |pattern: &str| vec![pattern.to_owned()];
    let (roots, headers, off) = (one("include"), one("x_main.h"), one("#if X_API_*"));
    let library = Library { roots, headers, off, ..Library::default() };
    let folder = std::env::temp_dir().join(format!("buildlore-releases-{}", std::process::id()));
    let survey = |release: &&str| {
        let (main, other) = release.split_once("---").unwrap_or((release, ""));
        fs::create_dir_all(folder.join("include")).unwrap();
        fs::write(folder.join("include/x_main.h"), format!("{main}\nint x_kept;\n")).unwrap();
        fs::write(folder.join("include/x_other.h"), other).unwrap();
        let mut tree = Tree::default();
        tree.add(&folder, &library).unwrap();
        let flags = [format!("-x{language}"), format!("-I{}", tree.roots[0].display())];
        Survey::new(&tree, parse(&clang, &tree.source(&library), &flags).unwrap(), &library).unwrap()
    };
    let surveys: Vec<_> = releases.iter().map(survey).collect();
    fs::remove_dir_all(&folder).unwrap();
    let rows = history("x", &library, &surveys, &Dictionary::new("status"));
    rows.iter().filter(|(_, bits)| !bits.contains('?')).map(|(key, bits)| format!("{key} {bits}")).collect()
}

#[test]
fn a_member_goes_though_its_word_stays() {
    let old = "typedef struct x_s { int rate; union { int bits; }; } XProp; enum { X_OLD };";
    let new = "typedef struct x_s { int bits; } XProp; void x_set(int rate);";
    assert_eq!(rows("c", &[old, new]), ["XProp::rate 10", "X_OLD 10", "x_s::rate 10", "x_set 01"]);
}

#[test]
fn a_name_that_is_declared_in_another_way_was_not_removed() {
    let old = "namespace x { struct A { void run(); }; void f(); void g(); void h(); }";
    let new = "#define DECLARE(n) void n();\nnamespace x { namespace detail {\n\
               template <class T> struct B { void run(); };\n\
               void g(); } struct A : detail::B<int> {}; inline namespace v2 { DECLARE(f) } using detail::g;\n\
               namespace { void h(); } }\n#undef DECLARE\n";
    assert_eq!(rows("c++", &[old, new]), [""; 0]);
}

#[test]
fn code_under_a_guard_is_absent_only_if_the_guard_is_known_to_be_off() {
    let new = "#if X_API_OLD\nvoid x_gone();\n#endif\n#ifdef OTHER_SYSTEM\nvoid x_maybe();\n#endif\n";
    assert_eq!(rows("c", &["void x_gone(); void x_maybe();", new]), ["x_gone 10"]);
}

#[test]
fn a_header_that_was_not_read_or_has_an_error_raises_doubt() {
    let old = "void x_gone(); void x_moved();";
    assert_eq!(rows("c++", &[old, "--- void x_moved(int x_gone);"]), ["x_gone 10"]);
    assert_eq!(rows("c++", &[old, "UNKNOWN_MACRO(x_moved, 1 +);"]), ["x_gone 10"]);
}

#[test]
fn a_class_of_the_same_name_does_not_hide_one_that_was_not_read() {
    let old = "namespace x { struct XGroup { void join(); }; } struct XGroup {};";
    assert_eq!(rows("c++", &[old, "struct XGroup {}; ---namespace x { struct XGroup { void join(); }; }"]), [""; 0]);
}

#[test]
fn a_base_that_cannot_be_told_raises_doubt() {
    let old = "template <class T> struct XBox { int size; int gone; };";
    let new = "template <class T> struct XBox : T {}; ---struct Base { int size; };";
    assert_eq!(rows("c++", &[old, new]), ["XBox::gone 10"]);
}

#[test]
fn what_users_cannot_or_would_not_mean_is_left_out() {
    let old = "#ifndef GUARD\n#define GUARD\nclass XAll { public: int member; }; class XKept { int secret; };\n\
               int Status, _x_reserved; namespace detail { int helper; }\n#endif\n";
    assert_eq!(rows("c++", &[old, "class XKept {}; namespace detail {}"]), ["XAll 10"]);
}

#[test]
fn an_heir_and_a_scoped_enum_name_their_members() {
    let old = "struct XBase { void f(); }; struct XHeir : XBase {}; enum class XKind { A, B };";
    let new = "struct XBase {}; struct XHeir : XBase {}; enum class XKind { A };";
    assert_eq!(rows("c++", &[old, new]), ["XBase::f 10", "XHeir::f 10", "XKind::B 10"]);
}

#[test]
fn a_stray_using_directive_makes_no_global_names() {
    let library = "namespace xlib { void x_kept_too(); }";
    assert_eq!(rows("c++", &[&format!("{library} using namespace xlib;"), library]), [""; 0]);
}

#[test]
fn a_steady_library_lists_nothing_that_flickers() {
    let library = Library { steady: true, ..Library::default() };
    let wanted = ["110", "0110", "010", "101", "011", "111"].map(|bits| is_wanted(bits, &library));
    assert_eq!(wanted, [true, true, false, false, true, false]);
}
