//! `cargo xtask`: the commands that cargo lacks.

use anyhow::{Result, bail};
use xtask::engine::Engine;
use xtask::examples::Example;
use xtask::server::Server;
use xtask::wine::Wine;
use xtask::{site, steps};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  test [STEP...]  Set up what is missing, then run the lints and every test, or some steps
  web EXAMPLE     Build an example for the browser and serve it on loopback
  site            Write every example and a gallery to target/site
  wine ARGS...    Run cargo for Windows under Wine, as in `wine test --test render`";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["test", ref names @ ..] => steps::run(names)?,
        ["web", name] => {
            let folder = site::folder()?;
            site::write_pages(&[Example::named(name)?], &folder)?;
            let server = Server::start(&folder, 8000).or_else(|_| Server::start(&folder, 0))?;
            println!("Open {} (Ctrl+C stops the server)", server.url(&format!("{name}/")));
            loop {
                std::thread::park();
            }
        }
        ["site"] => println!("Wrote {}", site::write()?.join("index.html").display()),
        ["wine", subcommand, ref options @ ..] => {
            xtask::run(Wine::start()?.cargo(subcommand).args(options))?;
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
