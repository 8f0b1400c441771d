//! Makes wasm-bindgen's output smaller, without touching its code.
//!
//! Each of a page's several hundred imports is named with a hash, once in the module and once in
//! the script. Hashes do not compress, so they are a twentieth of a small page's download.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use wasm_encoder::{EntityType, ImportSection, Module, RawSection};
use wasmparser::{ImportSectionReader, Parser, Payload};

/// Rewrites a module and its script in place, with short names for the imports and no comments.
pub fn minify(module_path: &Path, script_path: &Path) -> Result<()> {
    let original = fs::read(module_path)?;
    let mut script = without_comments(&fs::read_to_string(script_path)?);
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(&original) {
        let payload = payload?;
        if let Payload::ImportSection(imports) = payload {
            module.section(&rename_imports(imports, &mut script)?);
        } else if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &original[range] });
        }
    }
    fs::write(module_path, module.finish())?;
    Ok(fs::write(script_path, script)?)
}

/// Numbers the imports, and renames each where `script` defines it.
fn rename_imports(imports: ImportSectionReader, script: &mut String) -> Result<ImportSection> {
    let mut renamed = ImportSection::new();
    for (number, import) in imports.into_imports().enumerate() {
        let import = import?;
        let short_name = format!("f{number}");
        let definition = format!("\n{}:", import.name);
        ensure!(script.contains(&definition), "the script does not define {}", import.name);
        *script = script.replace(&definition, &format!("\n{short_name}:"));
        renamed.import(import.module, &short_name, EntityType::try_from(import.ty)?);
    }
    Ok(renamed)
}

/// Drops indentation and lines that are only a comment. No string of wasm-bindgen's spans lines.
fn without_comments(script: &str) -> String {
    let is_comment = |line: &str| ["//", "/*", "*"].iter().any(|start| line.starts_with(start));
    let lines = script.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    lines.map(|line| format!("{line}\n")).collect()
}
