//! Gets the records of a file: from `llvm-tblgen`, unless the file is its dump.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::Dump;
use crate::Options;

const TOOL: &str = "llvm-tblgen";
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) fn read(options: &Options) -> Result<Dump, String> {
    let file = options.input.display();
    let bytes = fs::read(&options.input).map_err(|error| format!("{file}: {error}"))?;
    let text = String::from_utf8_lossy(&bytes);
    let json = text.trim_start_matches(BYTE_ORDER_MARK);
    // No TableGen file starts with a brace.
    let dump = if json.trim_start().starts_with('{') {
        Dump::parse(json)
    } else if text.starts_with(BYTE_ORDER_MARK) {
        Err(format!("{TOOL} cannot read a byte-order mark; save the file without one"))
    } else {
        Dump::parse(&run(options)?)
    };
    dump.map_err(|error| format!("{file}: {error}"))
}

fn run(options: &Options) -> Result<String, String> {
    let tool = options.tblgen.clone().or_else(find).ok_or_else(|| {
        format!("found no {TOOL} on the path; name one with --tblgen, or give its `--dump-json` as input")
    })?;
    // With `./` before it, no name is taken for a flag.
    let input = Path::new(".").join(&options.input);
    let mut command = Command::new(&tool);
    command.arg("--dump-json").arg(&input).stdin(Stdio::null());
    for folder in options.includes.iter().map(PathBuf::as_path).chain(input.parent()) {
        command.arg("-I").arg(folder);
    }
    command.args(options.defines.iter().map(|name| format!("-D{name}")));
    let tool = tool.display();
    let output = command.output().map_err(|error| format!("cannot run {tool}: {error}"))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{tool} failed ({}):\n{}", output.status, message.trim_end()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The newest `llvm-tblgen` or `llvm-tblgen-N` on the path. An older one may not read MLIR's files.
fn find() -> Option<PathBuf> {
    let versioned = |path: PathBuf| {
        let version = match path.file_stem()?.to_str()?.strip_prefix(TOOL)? {
            "" => stated_version(&path).unwrap_or(0),
            suffix => suffix.strip_prefix('-')?.parse().ok()?,
        };
        path.is_file().then_some((Reverse(version), path))
    };
    let search_path = env::var_os("PATH")?;
    let entries = env::split_paths(&search_path).flat_map(fs::read_dir).flatten().flatten();
    entries.filter_map(|entry| versioned(entry.path())).min_by_key(|it| it.0).map(|it| it.1)
}

fn stated_version(tool: &Path) -> Option<u32> {
    let output = Command::new(tool).arg("--version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_once("LLVM version ")?.1.split('.').next()?.parse().ok()
}
