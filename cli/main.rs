//! The `buildlore` command: argument parsing and terminal output.

mod answer;
mod args;
mod browse;
mod config;
mod github;
mod interrupt;
mod new;
mod print;
mod publish;
mod review;
mod run;
mod scan;
mod terminal;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use args::{Cli, Command};
use config::Config;

fn main() -> ExitCode {
    match dispatch(Cli::read()) {
        Ok(code) => code,
        // The reader has what it wanted, as with `| head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(Cli { command, mut kb, config: config_file }: Cli) -> Result<ExitCode> {
    if let Command::Check(check) = &command {
        kb.extend(check.folders.iter().cloned());
    }
    let config = || Config::load(config_file.as_deref(), &kb);
    let authoring = || config().map(Config::or_local_folder);
    match command {
        Command::Scan(args) => return scan::scan(&config()?, &args),
        Command::Run(args) => return run::run(config(), &args),
        Command::Check(args) => return review::check(&authoring()?, &args),
        Command::Verify(args) => return review::verify(&authoring()?, &args),
        Command::Search(args) => browse::search(&config()?.knowledge()?, &args)?,
        Command::List { format } => browse::list(&config()?.knowledge()?, format)?,
        Command::Show { id } => browse::show(&config()?.knowledge()?, &id)?,
        Command::New(args) => new::new(&config()?.knowledge()?, &args)?,
        Command::Build { out, site } => publish::build(&authoring()?, &site, &out)?,
        Command::Serve { port, app } => publish::serve(authoring, app.as_deref(), port)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "buildlore", &mut script);
            std::io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
