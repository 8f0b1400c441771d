//! `cargo xtask`: the commands that cargo lacks.

use anyhow::{Result, bail};
use xtask::engine::Engine;
use xtask::examples::Example;
use xtask::platform::Platform;
use xtask::server::Server;
use xtask::wine::Wine;
use xtask::{cargo, site, steps};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  test [STEP...]  Set up what is missing, then run the lints and every test, or some steps
  web EXAMPLE     Build an example for the browser and serve it on loopback
  site            Write every example, a gallery and the manual to target/site
  wine ARGS...    Run cargo for Windows under Wine, as in `wine test --test render`";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["test", ref names @ ..] => steps::run_steps(names)?,
        ["web", name] => {
            let folder = cargo::target_folder()?.join("preview");
            site::write(&[Example::named(name)?], &folder, site::build_small)?;
            let server = Server::start(&folder, 8000).or_else(|_| Server::start(&folder, 0))?;
            println!("Open {} (Ctrl+C stops the server)", server.url(&format!("{name}/")));
            loop {
                std::thread::park();
            }
        }
        ["site"] => {
            let folder = cargo::target_folder()?.join("site");
            if folder.exists() {
                std::fs::remove_dir_all(&folder)?;
            }
            site::write(&Example::all()?, &folder, site::build_small)?;
            println!("Wrote {}", folder.join("index.html").display());
        }
        ["wine", subcommand, ref options @ ..] => {
            xtask::run(
                Wine::start()?.host_cargo(Platform::Windows.cargo(subcommand)?.args(options)),
            )?;
        }
        // Cargo calls this, as .cargo/config.toml tells it to.
        ["wasm-runner", ref arguments @ ..] => Engine::chosen()?.run_tests(arguments)?,
        ["wasm-bindgen-test-runner", ..] => {
            wasm_bindgen_cli::wasm_bindgen_test_runner::run_cli_with_args(arguments)?;
        }
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}\n\nSteps: {}", steps::names()),
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(())
}
