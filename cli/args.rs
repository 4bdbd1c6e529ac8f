//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use buildlore_engine::System;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

/// Give it a failed build's log, and get the real cause and its fix.
#[derive(Parser)]
#[command(
    name = "buildlore",
    version,
    after_help = "\
Examples:
  buildlore scan build.log
  make 2>&1 | buildlore scan
  buildlore run -- make -j8
  buildlore search cuda rejects my gcc
  buildlore new --from build.log"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Lay a folder of your own entries over the built-in ones (repeatable)
    #[arg(long, global = true, value_name = "DIR", help_heading = "Knowledge base")]
    pub kb: Vec<PathBuf>,
    /// Settings file [default: the nearest buildlore.toml, here or in a folder above]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Knowledge base")]
    pub config: Option<PathBuf>,
}

impl Cli {
    /// People search for flags such as `-lssl`, so what is no option of `search` is one of its words.
    pub fn read() -> Self {
        let parsed = Self::try_parse().or_else(|error| {
            let lenient = Self::command()
                .mut_subcommand("search", |search| search.mut_arg("words", |words| words.allow_hyphen_values(true)));
            match lenient.try_get_matches() {
                Ok(matches) if error.kind() == ErrorKind::UnknownArgument => Self::from_arg_matches(&matches),
                _ => Err(error),
            }
        });
        parsed.unwrap_or_else(|error| error.exit())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Diagnose logs: files, folders, archives or standard input
    #[command(after_help = "\
Exits 0 whenever the scan completed, and 2 on a usage or input error.

Examples:
  buildlore scan build.log
  buildlore scan --baseline good.log bad.log
  gh run view --log-failed | buildlore scan --format markdown
  buildlore scan logs/")]
    Scan(Scan),
    /// Run a command, pass its output through, and diagnose it if it fails
    #[command(after_help = "Exits with the command's own exit code.\n\nExample:\n  buildlore run -- make -j8")]
    Run(Run),
    /// Find entries by a description, a message or an identifier
    #[command(after_help = "Examples:\n  buildlore search cuda rejects my gcc\n  buildlore search -lssl")]
    Search(Search),
    /// List every entry
    List {
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Print an entry
    #[command(after_help = "Example:\n  buildlore show library-not-found")]
    Show { id: String },
    /// Draft an entry from a log
    #[command(
        after_help = "Examples:\n  buildlore new --from build.log\n  buildlore new --from build.log --lines 120-122 --output kb/entries/cuda/my-entry.md"
    )]
    New(New),
    /// Review entries: their format, patterns, references and examples
    #[command(after_help = "Exits 1 if there is a problem.\n\nExample:\n  buildlore check team-kb")]
    Check(Check),
    /// Run entries' reproductions with the real tools; this executes their scripts
    #[command(after_help = "Examples:\n  buildlore verify library-not-found\n  buildlore verify --quick")]
    Verify(Verify),
    /// Write the static site
    #[command(after_help = "Example:\n  buildlore build --kb team-kb --out public")]
    Build {
        /// The folder to write. Files in it that buildlore did not write are kept
        #[arg(long, value_name = "DIR", default_value = "dist")]
        out: PathBuf,
        #[command(flatten)]
        site: Site,
    },
    /// Serve the site on this machine, and rebuild it when an entry is saved
    Serve {
        /// 0 picks a free port
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// The compiled web app [default: the one in this binary, if it is a release]
        #[arg(long, value_name = "DIR")]
        app: Option<PathBuf>,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(buildlore completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Scan {
    /// `-` or nothing reads standard input
    #[arg(value_name = "LOG")]
    pub logs: Vec<PathBuf>,
    /// The log of a build that worked: errors in both sink, and changed tools are listed
    #[arg(long, value_name = "GOOD_LOG")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Output {
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Show every finding with all its advice, and why it ranks where it does
    #[arg(long)]
    pub explain: bool,
    /// Give commands for this system, whatever the log shows
    #[arg(long, value_parser = system_parser())]
    pub system: Option<System>,
    /// Keep secrets, addresses and user names in Markdown and GitHub output
    #[arg(long)]
    pub no_redact: bool,
}

fn system_parser() -> impl TypedValueParser<Value = System> {
    let named =
        |key: String| System::ALL.into_iter().find(|system| system.key() == key).expect("only keys are accepted");
    PossibleValuesParser::new(System::ALL.map(System::key)).map(named)
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub output: Output,
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct Search {
    #[arg(required = true)]
    pub words: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
    /// The most results to print
    #[arg(long, default_value_t = 10)]
    pub limit: usize,
}

#[derive(Args)]
pub struct New {
    /// The log that shows the failure
    #[arg(long, value_name = "LOG")]
    pub from: PathBuf,
    /// A line, or FIRST-LAST [default: the error that a scan points at]
    #[arg(long)]
    pub lines: Option<String>,
    /// The file to create [default: a name made from the message, in this folder]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    /// Also ask for near misses, titles that claim no more than is shown, and a Fix that stands alone
    #[arg(long)]
    pub strict: bool,
    /// Folders of entries, as with --kb [default: the configured ones, or else kb/]
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// [default: github inside GitHub Actions, otherwise text]
    #[arg(long, value_enum)]
    pub format: Option<CheckFormat>,
}

#[derive(Args)]
pub struct Verify {
    /// [default: every entry that has a reproduction]
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Only those that need no more than GCC, Make, CMake, Ninja, pkg-config and Git
    #[arg(long)]
    pub quick: bool,
    /// Print what the failing tool printed
    #[arg(long)]
    pub show: bool,
    /// Leave the records as they are
    #[arg(long)]
    pub no_record: bool,
    /// Run nothing; print each Debian package and conda environment that is needed
    #[arg(long)]
    pub needs: bool,
    /// Where the conda environments are installed
    #[arg(long, value_name = "DIR", default_value = ".tools/envs")]
    pub environments: PathBuf,
}

#[derive(Args)]
pub struct Site {
    /// The compiled web app [default: the one in this binary, if it is a release]
    #[arg(long, value_name = "DIR")]
    pub app: Option<PathBuf>,
    /// The site's public address, for the sitemap and the 404 page
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    /// One object a line
    Json,
    /// A redacted report for an issue or a chat
    Markdown,
    /// GitHub Actions annotations
    Github,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Github,
}
