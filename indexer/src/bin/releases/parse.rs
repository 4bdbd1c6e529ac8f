//! Reads a release's headers with libclang, so that macros are expanded and guards evaluated as in a real build.

use crate::declarations::{Declarations, File, FileId, Scope};
use anyhow::Result;
use clang::diagnostic::Severity;
use clang::source::SourceLocation;
use clang::{Accessibility, Clang, Entity, EntityKind as Kind, EntityVisitResult, Index, Type, Unsaved};
use std::collections::HashMap;

/// Raise this when `parse` would give another result, so that the cached ones are not used.
pub const REVISION: u32 = 2;

pub fn parse(clang: &Clang, source: &str, flags: &[String]) -> Result<Declarations> {
    let index = Index::new(clang, false, false);
    let mut arguments = vec!["-w", "-ferror-limit=0", "-fno-spell-checking"];
    arguments.extend(flags.iter().map(String::as_str));
    let unit = index
        .parser("headers")
        .unsaved(&[Unsaved::new("headers", source)])
        .arguments(&arguments)
        .detailed_preprocessing_record(true)
        .skip_function_bodies(true)
        .keep_going(true)
        .parse()?;

    let mut walk = Walk { is_c: flags.iter().any(|flag| flag == "-xc"), ..Walk::default() };
    walk.children(unit.get_entity());
    for range in unit.get_skipped_ranges() {
        if let Some(file) = walk.file(range.get_start()) {
            let line = |location: SourceLocation| location.get_expansion_location().line as usize;
            walk.found.files[file].skipped.insert((line(range.get_start()), line(range.get_end())));
        }
    }
    for error in unit.get_diagnostics().iter().filter(|diagnostic| diagnostic.get_severity() >= Severity::Error) {
        let Some(file) = walk.file(error.get_location()) else { anyhow::bail!("libclang: {}", error.get_text()) };
        walk.found.files[file].first_error.get_or_insert_with(|| error.get_text());
    }
    Ok(walk.found)
}

#[derive(Default)]
struct Walk<'unit> {
    is_c: bool,
    found: Declarations,
    files: HashMap<clang::source::File<'unit>, FileId>,
    paths: HashMap<Entity<'unit>, Option<String>>,
}

impl<'unit> Walk<'unit> {
    fn children(&mut self, parent: Entity<'unit>) {
        parent.visit_children(|child, _| {
            self.visit(child, parent);
            EntityVisitResult::Continue
        });
    }

    fn visit(&mut self, entity: Entity<'unit>, parent: Entity<'unit>) {
        match entity.get_kind() {
            Kind::MacroDefinition => {
                let file = self.file_of(entity);
                self.found.macros.entry(entity.get_name().unwrap_or_default()).or_default().extend(file);
            }
            Kind::LinkageSpec | Kind::UnexposedDecl => self.children(entity),
            Kind::Namespace => {
                if !entity.is_inline_namespace() {
                    self.declare(entity);
                    self.update(entity, |scope| scope.is_namespace = true);
                }
                self.children(entity);
            }
            Kind::NamespaceAlias => {
                self.declare(entity);
                self.update(entity, |scope| scope.is_namespace = true);
                self.lend(namespace_named_by(entity), entity);
            }
            Kind::UsingDirective => self.lend(namespace_named_by(entity), parent),
            Kind::BaseSpecifier => self.lend(entity.get_type().and_then(class_of), parent),
            Kind::TypedefDecl | Kind::TypeAliasDecl => {
                self.declare(entity);
                let class = entity.get_typedef_underlying_type().and_then(class_of);
                // `typedef struct A A;` adds nothing to A.
                if class.and_then(|class| self.path(class)) != self.path(entity) {
                    self.define(entity);
                    self.lend(class, entity);
                }
            }
            Kind::TypeAliasTemplateDecl => self.children(entity),
            kind if is_class(kind) => {
                self.declare(entity);
                if entity.is_definition() && !is_transparent(entity) {
                    self.define(entity);
                }
                // Defined or not, the scope exists.
                self.update(entity, |_| ());
                self.children(entity);
            }
            Kind::EnumConstantDecl if !parent.is_scoped() => {
                self.declare_in(entity, parent.get_semantic_parent());
                // `Enum::name` works too, but needs no key of its own.
                self.update(parent, |scope| {
                    scope.names.entry(entity.get_name().unwrap_or_default()).or_default();
                });
            }
            Kind::EnumConstantDecl
            | Kind::FunctionDecl
            | Kind::FunctionTemplate
            | Kind::Method
            | Kind::FieldDecl
            | Kind::VarDecl
            | Kind::UsingDeclaration => self.declare(entity),
            _ => {}
        }
    }

    fn declare(&mut self, entity: Entity<'unit>) {
        self.declare_in(entity, entity.get_semantic_parent());
    }

    fn declare_in(&mut self, entity: Entity<'unit>, parent: Option<Entity<'unit>>) {
        let (Some(name), Some(parent)) = (name(entity), parent) else { return };
        // C has no scope but the file's for anything other than a field.
        let path =
            if self.is_c && entity.get_kind() != Kind::FieldDecl { Some(String::new()) } else { self.path(parent) };
        let file = self.file_of(entity).filter(|_| entity.get_accessibility() != Some(Accessibility::Private));
        if let Some(path) = path {
            self.found.scopes.entry(path).or_default().names.entry(name).or_default().extend(file);
        }
    }

    fn define(&mut self, entity: Entity<'unit>) {
        let file = self.file_of(entity);
        self.update(entity, |scope| scope.defined_in.extend(file));
    }

    fn lend(&mut self, lender: Option<Entity<'unit>>, borrower: Entity<'unit>) {
        let lender = lender.and_then(|lender| self.path(lender));
        self.update(borrower, |scope| {
            scope.is_open |= lender.is_none();
            scope.lenders.extend(lender);
        });
    }

    fn update(&mut self, entity: Entity<'unit>, change: impl FnOnce(&mut Scope)) {
        if let Some(path) = self.path(entity) {
            change(self.found.scopes.entry(path).or_default());
        }
    }

    /// The path of the scope that the entity opens. A class with no name has none.
    fn path(&mut self, entity: Entity<'unit>) -> Option<String> {
        if let Some(path) = self.paths.get(&entity) {
            return path.clone();
        }
        let Some(parent) = entity.get_semantic_parent() else { return Some(String::new()) };
        let path = match self.path(parent) {
            Some(outer) if is_transparent(entity) => Some(outer),
            Some(outer) if !outer.is_empty() && !self.is_c => name(entity).map(|name| format!("{outer}::{name}")),
            Some(_) => name(entity),
            None => None,
        };
        self.paths.insert(entity, path.clone());
        path
    }

    fn file_of(&mut self, entity: Entity<'unit>) -> Option<FileId> {
        self.file(entity.get_location()?)
    }

    fn file(&mut self, location: SourceLocation<'unit>) -> Option<FileId> {
        let file = location.get_expansion_location().file?;
        Some(*self.files.entry(file).or_insert_with(|| {
            self.found.files.push(File { path: file.get_path(), ..File::default() });
            self.found.files.len() - 1
        }))
    }
}

/// Nothing for an operator, or for what libclang calls `(unnamed struct at …)`.
fn name(entity: Entity) -> Option<String> {
    entity.get_name().filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
}

fn is_class(kind: Kind) -> bool {
    matches!(kind, Kind::StructDecl | Kind::UnionDecl | Kind::ClassDecl | Kind::EnumDecl)
        || matches!(kind, Kind::ClassTemplate | Kind::ClassTemplatePartialSpecialization)
}

/// Whether what it declares belongs to the scope around it.
fn is_transparent(entity: Entity) -> bool {
    match entity.get_kind() {
        Kind::LinkageSpec | Kind::UnexposedDecl => true,
        Kind::Namespace => entity.is_inline_namespace() || name(entity).is_none(),
        Kind::EnumDecl => name(entity).is_none(),
        _ => entity.is_anonymous_record_decl(),
    }
}

fn class_of(named: Type) -> Option<Entity> {
    named.get_canonical_type().get_declaration().filter(|entity| is_class(entity.get_kind()))
}

fn namespace_named_by(entity: Entity) -> Option<Entity> {
    entity.get_children().last()?.get_reference()
}
