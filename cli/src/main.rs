//! The `facett` command.

mod arguments;
mod cache;
mod descend;
mod export;
mod file_settings;
mod height;
mod info;
mod interrupt;
mod map;
mod output;
mod overviews;
mod scatter;
mod survey;
mod systems;

use arguments::Setup;
use clap::{Parser, Subcommand};
use std::process::ExitCode;

const USAGE_ERROR: u8 = 2;

/// Inspects, measures, draws and exports the worlds of the facett terrain engine.
#[derive(Parser)]
#[command(name = "facett", version, arg_required_else_help = false)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: arguments::Shared,
}

#[derive(Subcommand)]
enum Command {
    /// Describe a world and its files
    Info(info::Arguments),
    /// Add the height to each point of a CSV file
    Height(height::Arguments),
    /// Fly from orbit to 2 m with no display, and print the counters
    Descend(descend::Arguments),
    /// Draw a shaded-relief map as a PNG file
    Map(map::Arguments),
    /// Write a region as a GeoTIFF or a 16-bit heightmap
    Export(export::Arguments),
    /// List the star systems round a star, and their bodies' addresses
    Systems(systems::Arguments),
    /// List the rocks round a place, with their ids and poses
    Scatter(scatter::Arguments),
    /// Show or clear the stored overviews and a tile archive
    Cache(cache::Arguments),
}

fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => run(&cli),
        Err(error) if error.use_stderr() => {
            output::tell(format_args!("error: {}", usage_problem(&error)));
            return ExitCode::from(USAGE_ERROR);
        }
        Err(help) => help.print().map_err(output::failure),
    };
    match result {
        Err(error) if !error.is::<output::ReaderLeft>() => {
            output::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(Cli { command, shared }: &Cli) -> anyhow::Result<()> {
    match command {
        Command::Info(arguments) => info::run(arguments, shared),
        Command::Height(arguments) => Setup::run(&arguments.world, shared, |setup| height::run(setup, arguments)),
        Command::Descend(arguments) => Setup::run(&arguments.world, shared, |setup| descend::run(setup, arguments)),
        Command::Map(arguments) => Setup::run(&arguments.world, shared, |setup| map::run(setup, arguments)),
        Command::Export(arguments) => {
            export::check_is_not_mistaken(&shared.file)?;
            Setup::run(&arguments.world, shared, |setup| export::run(setup, arguments))
        }
        Command::Systems(arguments) => systems::run(arguments, shared),
        Command::Scatter(arguments) => Setup::run(&arguments.world, shared, |setup| scatter::run(setup, arguments)),
        Command::Cache(arguments) => cache::run(arguments, shared.json),
    }
}

/// The cause and any tip from clap's message, without the usage text that follows them.
fn usage_problem(error: &clap::Error) -> String {
    let message = error.to_string();
    let paragraphs = message.trim_start_matches("error: ").split("\n\n");
    let causes = paragraphs.take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
    let causes: Vec<String> = causes.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("{} (see --help)", causes.join("; "))
}
