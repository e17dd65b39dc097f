//! Formats the module and writes it, but never over a person's work.
//!
//! The folder gets a list of its files with their hashes. It is replaced only while it is just as
//! that list says.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

const MANIFEST: &str = ".ir-import";

/// FNV-1a, which is the same in every release. A checkout may change the ends of lines.
fn hash(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().filter(|&&it| it != b'\r').fold(0xcbf2_9ce4_8422_2325, step))
}

/// The files of an earlier import in `folder`.
///
/// # Errors
/// If it has been edited, or has anything else.
fn earlier_files(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let refuse = |name: &str, fault: &str| {
        Err(io::Error::other(format!(
            "`{name}` {fault}, so nothing was written; import into another folder, and compare"
        )))
    };
    let manifest = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let mut hashes: BTreeMap<_, _> = manifest.lines().filter_map(|it| it.split_once(' ')).collect();
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry?;
        let (name, is_file) =
            (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?.is_file());
        match hashes.remove(name.as_str()) {
            None if name == MANIFEST && is_file => {}
            None => return refuse(&name, "is not from an import"),
            Some(known) if is_file && known == hash(&fs::read(entry.path())?) => files.push(name),
            Some(_) => return refuse(&name, "has been edited"),
        }
    }
    match hashes.keys().next() {
        Some(name) if !files.is_empty() => refuse(name, "has been removed"),
        _ => Ok(files),
    }
}

pub(crate) fn write(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    let earlier = earlier_files(folder)?;
    fs::create_dir_all(folder)?;
    for name in earlier {
        fs::remove_file(folder.join(name))?;
    }
    let mut manifest = String::new();
    for (name, text) in files {
        fs::write(folder.join(name), text)?;
        manifest += &format!("{name} {}\n", hash(text.as_bytes()));
    }
    fs::write(folder.join(MANIFEST), manifest)
}

/// `source` as rustfmt lays it out, with the settings that hold in `folder`.
pub(crate) fn formatted(source: &str, folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    let mut rustfmt = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .current_dir(folder.ancestors().find(|it| it.is_dir())?)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut stdin = rustfmt.stdin.take()?;
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(source.as_bytes()));
        rustfmt.wait_with_output().ok()
    })?;
    String::from_utf8(output.stdout).ok().filter(|text| output.status.success() && !text.is_empty())
}
