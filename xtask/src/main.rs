//! `cargo xtask`: everything that takes more than one cargo command.

mod addon;
mod docs;
mod files;
mod fresh;
mod godot;
mod installed;
mod package;
mod shell;
mod soak;
mod suite;

use anyhow::Result;
use clap::Parser;
use godot::Godot;
use package::Platform;
use shell::{cargo, root, run, target_dir};
use std::process::{Command, ExitCode};
use std::time::Duration;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Flies from orbit to the ground in Godot. With no display, it writes screenshots
    Demo {
        /// Write screenshots even if there is a display
        #[arg(long)]
        screenshots: bool,
        /// forward_plus, mobile or gl_compatibility
        #[arg(long, default_value = "forward_plus")]
        renderer: String,
    },
    /// Runs the Rust, C and Godot tests, and the snippets of the docs
    Test {
        /// Run only the tests of Godot and the docs whose name or renderer contains this
        #[arg(long, alias = "godot", value_name = "NAME")]
        only: Option<String>,
    },
    /// Streams for a long time under faults and with little memory, alone and then in Godot
    Soak {
        #[arg(long, value_name = "N", default_value_t = 1_000_000)]
        frames: u64,
        /// The default is a new one, which is printed
        #[arg(long, value_name = "N")]
        seed: Option<u32>,
        /// Run only this part
        #[arg(long, value_name = "PART")]
        only: Option<soak::Part>,
    },
    /// Prints each speed and memory figure beside its target and its peer
    Bench {
        /// --json, --markdown, --seed N, --only NAMES
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Renders the pictures of docs/gallery.md in Godot
    Gallery {
        /// A regular expression for the pictures' names
        only: Option<String>,
    },
    /// Builds godot-addon/addons/facett/, ready to copy into a project
    Addon,
    /// Fills dist/ with the Godot addon's zip and the SDK
    Package(Platforms),
    /// Tries the packages in dist/ outside the checkout
    TestPackages {
        #[command(flatten)]
        platforms: Platforms,
        /// Some of addon, samples, libraries, link, hash, install and dependent
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Runs a program for ten minutes at most. The benchmark starts Godot through this
    #[command(hide = true)]
    Limited {
        program: String,
        #[arg(last = true)]
        arguments: Vec<String>,
    },
}

#[derive(clap::Args)]
struct Platforms {
    /// The default is this machine's
    platforms: Vec<Platform>,
    /// Every platform
    #[arg(long, conflicts_with = "platforms")]
    all: bool,
}

impl Platforms {
    fn list(self) -> Result<Vec<Platform>> {
        match self.platforms[..] {
            _ if self.all => Ok(Platform::ALL.into()),
            [] => Ok(vec![Platform::host()?]),
            _ => Ok(self.platforms),
        }
    }
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo { screenshots, renderer } => demo(screenshots, &renderer),
        Task::Test { only } => suite::run_all(only.as_deref()),
        Task::Soak { frames, seed, only } => soak::run_all(frames, seed, only),
        Task::Bench { options } => bench(&options),
        Task::Gallery { only } => gallery(only),
        Task::Addon => addon::build().map(|folder| println!("{}", folder.display())),
        Task::Package(platforms) => platforms.list().and_then(|platforms| package::run(&platforms)),
        Task::TestPackages { platforms, only } => {
            platforms.list().and_then(|platforms| installed::run_all(&platforms, &only))
        }
        Task::Limited { program, arguments } => {
            shell::run_within(Command::new(program).args(arguments), Duration::from_secs(600))
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn demo(screenshots: bool, renderer: &str) -> Result<()> {
    let (godot, project) = (Godot::find()?, root().join("samples/godot"));
    // A missing tool is named before the long build.
    let mut command = godot.drawing(&project, renderer)?;
    addon::install_in(&project)?;
    if godot::has_display() && !screenshots {
        return run(&mut command);
    }
    let folder = target_dir().join("demo");
    std::fs::create_dir_all(&folder)?;
    if !godot::has_display() {
        // The drivers are likely to be software ones.
        command.args(["--resolution", "960x540"]);
    }
    eprintln!("Writing screenshots to {}", folder.display());
    take_pictures("demo", command.args(["--", "--screenshots"]).arg(folder))
}

fn take_pictures(name: &str, command: &mut Command) -> Result<()> {
    let log = target_dir().join(format!("{name}.log"));
    eprintln!("Drawing; Godot's output goes to {}", log.display());
    let (outcome, output) = godot::run_checked(command, &log, Duration::from_secs(1800))?;
    print!("{output}");
    outcome
}

fn gallery(only: Option<String>) -> Result<()> {
    let (godot, project) = (Godot::find()?, root().join("samples/godot"));
    addon::install_in(&project)?;
    ["gallery", "cities", "skies"].into_iter().try_for_each(|name| {
        let mut command = godot.drawing(&project, "forward_plus")?;
        command.args(["--resolution", "960x540", "--script", &format!("{name}.gd"), "--"]);
        take_pictures(name, command.arg(root().join("docs/gallery")).args(&only))
    })
}

fn bench(options: &[String]) -> Result<()> {
    // The benchmark finds the library and the command beside itself.
    addon::libraries()?;
    run(&mut cargo(&["build", "--release", "--package", "facett-bench", "--package", "facett-cli"]))?;
    let mut bench = Command::new(target_dir().join("release/facett-bench"));
    bench.args(options);
    let project = root().join("tests/godot");
    // The other rows still run without Godot, and its rows say that they did not.
    match Godot::find().and_then(|godot| godot.drawing(&project, "forward_plus")) {
        Ok(command) => {
            addon::install_in(&project)?;
            bench.arg("--").arg(std::env::current_exe()?).arg("limited").arg(command.get_program());
            bench.arg("--").args(command.get_args()).args(["--script", "bench.gd"]);
        }
        Err(error) => eprintln!("{error:#}"),
    }
    run(&mut bench)
}
